	.file	"planned.c"
	.text
	.globl	place_blocks
	.p2align	2
	.type	place_blocks,@function
place_blocks:
	.cfi_startproc
	stp	x29, x30, [sp, #-64]!
	.cfi_def_cfa_offset 64
	str	x23, [sp, #16]
	stp	x22, x21, [sp, #32]
	stp	x20, x19, [sp, #48]
	mov	x29, sp
	.cfi_def_cfa w29, 64
	.cfi_offset w19, -8
	.cfi_offset w20, -16
	.cfi_offset w21, -24
	.cfi_offset w22, -32
	.cfi_offset w23, -48
	.cfi_offset w30, -56
	.cfi_offset w29, -64
	.cfi_remember_state
	adrp	x23, :got:__memprof_layout_swap_hint_v1
	mov	w19, w1
	mov	x20, x0
	ldr	x23, [x23, :got_lo12:__memprof_layout_swap_hint_v1]
	cbz	x23, .LBB0_2
	mov	w0, #2
	blr	x23
	mov	w21, w0
	b	.LBB0_3
.LBB0_2:
	mov	w21, wzr
.LBB0_3:
	mov	w0, #100
	bl	wrapper
	mov	x22, x0
	cbz	x23, .LBB0_5
	and	w0, w21, #0xff
	blr	x23
.LBB0_5:
	str	x22, [x20]
	cbz	x23, .LBB0_7
	mov	w0, #1
	blr	x23
	mov	w21, w0
	b	.LBB0_8
.LBB0_7:
	mov	w21, wzr
.LBB0_8:
	mov	w0, #200
	bl	wrapper
	mov	x22, x0
	cbz	x23, .LBB0_10
	and	w0, w21, #0xff
	blr	x23
.LBB0_10:
	mov	w0, #300
	str	x22, [x20, #8]
	bl	wrapper
	adrp	x8, :got:__memprof_advise_cold_v1
	ldr	x8, [x8, :got_lo12:__memprof_advise_cold_v1]
	str	x0, [x20, #16]
	cbz	x8, .LBB0_12
	mov	w0, w19
	bl	__memprof_advise_cold_v1
	.cfi_def_cfa wsp, 64
	b	.LBB0_13
.LBB0_12:
	.cfi_restore_state
	mov	w0, wzr
	.cfi_def_cfa wsp, 64
.LBB0_13:
	ldp	x20, x19, [sp, #48]
	ldr	x23, [sp, #16]
	ldp	x22, x21, [sp, #32]
	ldp	x29, x30, [sp], #64
	.cfi_def_cfa_offset 0
	.cfi_restore w19
	.cfi_restore w20
	.cfi_restore w21
	.cfi_restore w22
	.cfi_restore w23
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

	.weak	__memprof_advise_cold_v1
	.weak	__memprof_layout_swap_hint_v1
	.section	".note.GNU-stack","",@progbits
