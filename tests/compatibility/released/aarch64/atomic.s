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
	sub	sp, sp, #144
	.cfi_def_cfa_offset 144
	str	d8, [sp, #48]
	stp	x29, x30, [sp, #56]
	str	x27, [sp, #72]
	stp	x26, x25, [sp, #80]
	stp	x24, x23, [sp, #96]
	stp	x22, x21, [sp, #112]
	stp	x20, x19, [sp, #128]
	add	x29, sp, #56
	.cfi_def_cfa w29, 88
	.cfi_offset w19, -8
	.cfi_offset w20, -16
	.cfi_offset w21, -24
	.cfi_offset w22, -32
	.cfi_offset w23, -40
	.cfi_offset w24, -48
	.cfi_offset w25, -56
	.cfi_offset w26, -64
	.cfi_offset w27, -72
	.cfi_offset w30, -80
	.cfi_offset w29, -88
	.cfi_offset b8, -96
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
	stp	x8, x10, [x29, #-24]
	cbz	x9, .LBB1_2
	sub	x0, x29, #24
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
	mov	w0, #1
	mov	w24, #1
	ldr	x8, [x8, :got_lo12:__memprof_shadow_memory_dynamic_address]
	ldr	x23, [x8]
	lsr	x8, x22, #6
	add	x1, x23, x8, lsl #3
	bl	__aarch64_ldadd8_relax
	cmp	x21, #1
	str	xzr, [x22]
	b.lt	.LBB1_8
	lsr	x8, x22, #3
	mov	x25, xzr
	and	x26, x8, #0x1ffffffffffffff8
.LBB1_7:
	add	x1, x23, x26
	mov	w0, #1
	bl	__aarch64_ldadd8_relax
	ldr	x8, [x22]
	add	x1, x23, x26
	mov	w0, #1
	add	x27, x25, x8
	bl	__aarch64_ldadd8_relax
	add	x8, x22, #8
	mov	w0, #1
	str	x27, [x22]
	lsr	x8, x8, #6
	add	x1, x23, x8, lsl #3
	bl	__aarch64_ldadd8_relax
	add	x25, x25, #1
	str	w24, [x22, #8]
	cmp	x21, x25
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
	addv	h8, v0.4h
	fmov	w8, s8
	and	w9, w8, #0xf
	fmov	s0, w9
	cnt	v0.8b, v0.8b
	fmov	w0, s0
	cbz	w0, .LBB1_10
	orr	w8, w8, #0x10
	rbit	w8, w8
	clz	w8, w8
	add	x8, x21, w8, uxtw #2
	lsr	x8, x8, #6
	add	x1, x23, x8, lsl #3
	bl	__aarch64_ldadd8_relax
.LBB1_10:
	fmov	w8, s8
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
	fmov	w8, s8
	movi	v2.4s, #1
	and	w9, w8, #0xf
	fmov	s0, w9
	cnt	v0.8b, v0.8b
	fmov	w0, s0
	cbz	w0, .LBB1_17
	orr	w8, w8, #0x10
	str	q1, [sp]
	rbit	w8, w8
	clz	w8, w8
	add	x8, x21, w8, uxtw #2
	lsr	x8, x8, #6
	add	x1, x23, x8, lsl #3
	bl	__aarch64_ldadd8_relax
	movi	v2.4s, #1
	ldr	q1, [sp]
.LBB1_17:
	add	v0.4s, v1.4s, v2.4s
	fmov	w8, s8
	tbnz	w8, #0, .LBB1_26
	tbnz	w8, #1, .LBB1_27
.LBB1_19:
	tbnz	w8, #2, .LBB1_28
.LBB1_20:
	tbz	w8, #3, .LBB1_22
.LBB1_21:
	mov	s0, v0.s[3]
	str	s0, [x21, #12]
.LBB1_22:
	.cfi_def_cfa wsp, 144
	ldp	x20, x19, [sp, #128]
	ldr	x27, [sp, #72]
	ldp	x22, x21, [sp, #112]
	ldr	d8, [sp, #48]
	ldp	x24, x23, [sp, #96]
	ldp	x26, x25, [sp, #80]
	ldp	x29, x30, [sp, #56]
	add	sp, sp, #144
	.cfi_def_cfa_offset 0
	.cfi_restore w19
	.cfi_restore w20
	.cfi_restore w21
	.cfi_restore w22
	.cfi_restore w23
	.cfi_restore w24
	.cfi_restore w25
	.cfi_restore w26
	.cfi_restore w27
	.cfi_restore w30
	.cfi_restore w29
	.cfi_restore b8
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
	str	s0, [x21]
	tbz	w8, #1, .LBB1_19
.LBB1_27:
	mov	s1, v0.s[1]
	str	s1, [x21, #4]
	tbz	w8, #2, .LBB1_20
.LBB1_28:
	mov	s1, v0.s[2]
	str	s1, [x21, #8]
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
	mov	w0, #2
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
