	.file	"planned.c"
	.text
	.globl	place_blocks
	.p2align	2
	.type	place_blocks,@function
place_blocks:
	.cfi_startproc
	stp	x29, x30, [sp, #-48]!
	.cfi_def_cfa_offset 48
	stp	x22, x21, [sp, #16]
	stp	x20, x19, [sp, #32]
	mov	x29, sp
	.cfi_def_cfa w29, 48
	.cfi_offset w19, -8
	.cfi_offset w20, -16
	.cfi_offset w21, -24
	.cfi_offset w22, -32
	.cfi_offset w30, -40
	.cfi_offset w29, -48
	.cfi_remember_state
	mrs	x8, TPIDR_EL0
	mov	x20, x0
	mov	w0, #100
	add	x8, x8, :tprel_hi12:__memprof_layout_hint_v1
	mov	w19, w1
	add	x21, x8, :tprel_lo12_nc:__memprof_layout_hint_v1
	mov	w8, #2
	ldrb	w22, [x21]
	strb	w8, [x21]
	bl	wrapper
	strb	w22, [x21]
	mov	w8, #1
	str	x0, [x20]
	mov	w0, #200
	ldrb	w22, [x21]
	strb	w8, [x21]
	bl	wrapper
	strb	w22, [x21]
	str	x0, [x20, #8]
	mov	w0, #300
	bl	wrapper
	adrp	x8, :got:__memprof_advise_cold_v1
	ldr	x8, [x8, :got_lo12:__memprof_advise_cold_v1]
	str	x0, [x20, #16]
	cbz	x8, .LBB0_2
	mov	w0, w19
	bl	__memprof_advise_cold_v1
	.cfi_def_cfa wsp, 48
	b	.LBB0_3
.LBB0_2:
	.cfi_restore_state
	mov	w0, wzr
	.cfi_def_cfa wsp, 48
.LBB0_3:
	ldp	x20, x19, [sp, #32]
	ldp	x22, x21, [sp, #16]
	ldp	x29, x30, [sp], #48
	.cfi_def_cfa_offset 0
	.cfi_restore w19
	.cfi_restore w20
	.cfi_restore w21
	.cfi_restore w22
	.cfi_restore w30
	.cfi_restore w29
	ret
.Lfunc_end0:
	.size	place_blocks, .Lfunc_end0-place_blocks
	.cfi_endproc

	.p2align	2
	.type	wrapper,@function
wrapper:
	.cfi_startproc
	sub	sp, sp, #32
	.cfi_def_cfa_offset 32
	stp	x29, x30, [sp, #16]
	add	x29, sp, #16
	.cfi_def_cfa w29, 16
	.cfi_offset w30, -8
	.cfi_offset w29, -16
	bl	malloc
	str	x0, [sp, #8]
	ldr	x0, [sp, #8]
	.cfi_def_cfa wsp, 32
	ldp	x29, x30, [sp, #16]
	add	sp, sp, #32
	.cfi_def_cfa_offset 0
	.cfi_restore w30
	.cfi_restore w29
	ret
.Lfunc_end1:
	.size	wrapper, .Lfunc_end1-wrapper
	.cfi_endproc

	.type	__memprof_layout_hint_v1,@object
	.section	.tbss,"awT",@nobits
	.weak	__memprof_layout_hint_v1
	.p2align	2, 0x0
__memprof_layout_hint_v1:
	.byte	0
	.size	__memprof_layout_hint_v1, 1

	.weak	__memprof_advise_cold_v1
	.section	".note.GNU-stack","",@progbits
