	.file	"counted.c"
	.text
	.globl	open_account
	.p2align	2
	.type	open_account,@function
open_account:
	.cfi_startproc
	sub	sp, sp, #32
	.cfi_def_cfa_offset 32
	stp	x29, x30, [sp, #16]
	add	x29, sp, #16
	.cfi_def_cfa w29, 16
	.cfi_offset w30, -8
	.cfi_offset w29, -16
	mov	w0, #48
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
.Lfunc_end0:
	.size	open_account, .Lfunc_end0-open_account
	.cfi_endproc

	.section	.rodata.cst8,"aM",@progbits,8
	.p2align	3, 0x0
.LCPI1_0:
	.hword	1
	.hword	2
	.hword	4
	.hword	8
	.text
	.globl	use_account
	.p2align	2
	.type	use_account,@function
use_account:
	.cfi_startproc
	sub	sp, sp, #80
	.cfi_def_cfa_offset 80
	stp	x29, x30, [sp, #16]
	str	x23, [sp, #32]
	stp	x22, x21, [sp, #48]
	stp	x20, x19, [sp, #64]
	add	x29, sp, #16
	.cfi_def_cfa w29, 64
	.cfi_offset w19, -8
	.cfi_offset w20, -16
	.cfi_offset w21, -24
	.cfi_offset w22, -32
	.cfi_offset w23, -48
	.cfi_offset w30, -56
	.cfi_offset w29, -64
	.cfi_remember_state
	adrp	x9, :got:__memprof_change_labels_v1
	mov	w19, w2
	mov	x20, x1
	ldr	x9, [x9, :got_lo12:__memprof_change_labels_v1]
	mov	x21, x0
	adrp	x8, .L.str
	add	x8, x8, :lo12:.L.str
	adrp	x10, .L.str.1
	add	x10, x10, :lo12:.L.str.1
	stp	x8, x10, [sp]
	cbz	x9, .LBB1_2
	mov	x0, sp
	mov	w1, #1
	bl	__memprof_change_labels_v1
	mov	w23, w0
	b	.LBB1_3
.LBB1_2:
	mov	w23, wzr
.LBB1_3:
	bl	open_account
	adrp	x8, :got:__memprof_replace_labels_v1
	mov	x22, x0
	ldr	x8, [x8, :got_lo12:__memprof_replace_labels_v1]
	cbz	x8, .LBB1_5
	mov	w0, w23
	bl	__memprof_replace_labels_v1
.LBB1_5:
	adrp	x8, :got:__memprof_shadow_memory_dynamic_address
	lsr	x9, x22, #3
	cmp	x21, #1
	ldr	x8, [x8, :got_lo12:__memprof_shadow_memory_dynamic_address]
	ldr	x23, [x8]
	and	x8, x9, #0x1ffffffffffffff8
	ldr	x9, [x23, x8]
	add	x9, x9, #1
	str	x9, [x23, x8]
	str	xzr, [x22]
	b.lt	.LBB1_8
	mov	x9, xzr
	mov	w10, #1
.LBB1_7:
	ldr	x11, [x23, x8]
	add	x11, x11, #1
	str	x11, [x23, x8]
	add	x11, x22, #8
	ldr	x12, [x22]
	ldr	x13, [x23, x8]
	lsr	x11, x11, #3
	add	x12, x9, x12
	add	x13, x13, #1
	str	x13, [x23, x8]
	and	x11, x11, #0x1ffffffffffffff8
	str	x12, [x22]
	add	x9, x9, #1
	ldr	x12, [x23, x11]
	cmp	x21, x9
	add	x12, x12, #1
	str	x12, [x23, x11]
	str	w10, [x22, #8]
	b.ne	.LBB1_7
.LBB1_8:
	add	x0, x22, #32
	add	x1, x22, #12
	mov	x2, x20
	add	x21, x22, #32
	bl	__memprof_memcpy
	add	x0, x22, #13
	add	x1, x22, #12
	mov	x2, x20
	bl	__memprof_memmove
	add	x0, x22, #12
	mov	w1, #1
	mov	x2, x20
	bl	__memprof_memset
	and	w9, w19, #0x1
	ubfx	w8, w19, #1, #1
	fmov	s0, w9
	mov	v0.h[1], w8
	ubfx	w8, w19, #2, #1
	mov	v0.h[2], w8
	ubfx	w8, w19, #3, #1
	mov	v0.h[3], w8
	adrp	x8, .LCPI1_0
	ldr	d1, [x8, :lo12:.LCPI1_0]
	shl	v0.4h, v0.4h, #15
	cmlt	v0.4h, v0.4h, #0
	and	v0.8b, v0.8b, v1.8b
	addv	h0, v0.4h
	fmov	w9, s0
	and	w8, w9, #0xf
	fmov	s1, w8
	cnt	v1.8b, v1.8b
	fmov	w8, s1
	cbz	w8, .LBB1_10
	orr	w9, w9, #0x10
	rbit	w9, w9
	clz	w9, w9
	add	x9, x21, w9, uxtw #2
	lsr	x9, x9, #3
	and	x9, x9, #0x1ffffffffffffff8
	ldr	x10, [x23, x9]
	add	x8, x10, x8
	str	x8, [x23, x9]
.LBB1_10:
	fmov	w8, s0
	tbnz	w8, #0, .LBB1_23
	tbnz	w8, #1, .LBB1_24
.LBB1_12:
	tbnz	w8, #2, .LBB1_25
.LBB1_13:
	tbz	w8, #3, .LBB1_15
.LBB1_14:
	add	x8, x21, #12
	ld1	{ v1.s }[3], [x8]
.LBB1_15:
	fmov	w9, s0
	and	w8, w9, #0xf
	fmov	s2, w8
	cnt	v3.8b, v2.8b
	movi	v2.4s, #1
	fmov	w8, s3
	cbz	w8, .LBB1_17
	orr	w9, w9, #0x10
	rbit	w9, w9
	clz	w9, w9
	add	x9, x21, w9, uxtw #2
	lsr	x9, x9, #3
	and	x9, x9, #0x1ffffffffffffff8
	ldr	x10, [x23, x9]
	add	x8, x10, x8
	str	x8, [x23, x9]
.LBB1_17:
	add	v1.4s, v1.4s, v2.4s
	fmov	w8, s0
	tbnz	w8, #0, .LBB1_26
	tbnz	w8, #1, .LBB1_27
.LBB1_19:
	tbnz	w8, #2, .LBB1_28
.LBB1_20:
	tbz	w8, #3, .LBB1_22
.LBB1_21:
	mov	s0, v1.s[3]
	str	s0, [x21, #12]
.LBB1_22:
	.cfi_def_cfa wsp, 80
	ldp	x20, x19, [sp, #64]
	ldr	x23, [sp, #32]
	ldp	x22, x21, [sp, #48]
	ldp	x29, x30, [sp, #16]
	add	sp, sp, #80
	.cfi_def_cfa_offset 0
	.cfi_restore w19
	.cfi_restore w20
	.cfi_restore w21
	.cfi_restore w22
	.cfi_restore w23
	.cfi_restore w30
	.cfi_restore w29
	ret
.LBB1_23:
	.cfi_restore_state
	ldr	s1, [x21]
	tbz	w8, #1, .LBB1_12
.LBB1_24:
	add	x9, x21, #4
	ld1	{ v1.s }[1], [x9]
	tbz	w8, #2, .LBB1_13
.LBB1_25:
	add	x9, x21, #8
	ld1	{ v1.s }[2], [x9]
	tbnz	w8, #3, .LBB1_14
	b	.LBB1_15
.LBB1_26:
	str	s1, [x21]
	tbz	w8, #1, .LBB1_19
.LBB1_27:
	mov	s0, v1.s[1]
	str	s0, [x21, #4]
	tbz	w8, #2, .LBB1_20
.LBB1_28:
	mov	s0, v1.s[2]
	str	s0, [x21, #8]
	tbnz	w8, #3, .LBB1_21
	b	.LBB1_22
.Lfunc_end1:
	.size	use_account, .Lfunc_end1-use_account
	.cfi_endproc

	.p2align	2
	.type	memprof.register_module,@function
memprof.register_module:
	.cfi_startproc
	stp	x29, x30, [sp, #-16]!
	.cfi_def_cfa_offset 16
	mov	x29, sp
	.cfi_def_cfa w29, 16
	.cfi_offset w30, -8
	.cfi_offset w29, -16
	mov	w0, #1
	bl	__memprof_register_module_v1
	.cfi_def_cfa wsp, 16
	ldp	x29, x30, [sp], #16
	.cfi_def_cfa_offset 0
	.cfi_restore w30
	.cfi_restore w29
	ret
.Lfunc_end2:
	.size	memprof.register_module, .Lfunc_end2-memprof.register_module
	.cfi_endproc

	.type	.L.str,@object
	.section	.rodata.str1.1,"aMS",@progbits,1
.L.str:
	.asciz	"made"
	.size	.L.str, 5

	.type	.L.str.1,@object
.L.str.1:
	.asciz	"earlier"
	.size	.L.str.1, 8

	.section	.init_array.1,"aw",@init_array
	.p2align	3, 0x0
	.xword	memprof.register_module
	.weak	__memprof_change_labels_v1
	.weak	__memprof_replace_labels_v1
	.section	".note.GNU-stack","",@progbits
