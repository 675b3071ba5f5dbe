	.file	"counted.c"
	.file	1 "." "counted.c"
	.text
	.globl	open_account
	.p2align	2
	.type	open_account,@function
open_account:
.Lfunc_begin0:
	.loc	1 14 0
	.cfi_startproc
	sub	sp, sp, #32
	.cfi_def_cfa_offset 32
	stp	x29, x30, [sp, #16]
	add	x29, sp, #16
	.cfi_def_cfa w29, 16
	.cfi_offset w30, -8
	.cfi_offset w29, -16
.Ltmp0:
	.loc	1 15 40 prologue_end
	mov	w0, #48
	bl	malloc
.Ltmp1:
	.loc	1 15 30
	str	x0, [sp, #8]
	.loc	1 16 12
	ldr	x0, [sp, #8]
	.cfi_def_cfa wsp, 32
	.loc	1 16 5 epilogue_begin is_stmt 0
	ldp	x29, x30, [sp, #16]
	add	sp, sp, #32
	.cfi_def_cfa_offset 0
	.cfi_restore w30
	.cfi_restore w29
	ret
.Ltmp2:
.Lfunc_end0:
	.size	open_account, .Lfunc_end0-open_account
	.cfi_endproc
	.file	2 "/usr/lib/llvm-22/lib/clang/22/include" "__stddef_size_t.h"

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
.Lfunc_begin1:
	.loc	1 20 0 is_stmt 1
	.cfi_startproc
	sub	sp, sp, #112
	.cfi_def_cfa_offset 112
	str	d8, [sp, #32]
	stp	x29, x30, [sp, #48]
	stp	x24, x23, [sp, #64]
	stp	x22, x21, [sp, #80]
	stp	x20, x19, [sp, #96]
	add	x29, sp, #48
	.cfi_def_cfa w29, 64
	.cfi_offset w19, -8
	.cfi_offset w20, -16
	.cfi_offset w21, -24
	.cfi_offset w22, -32
	.cfi_offset w23, -40
	.cfi_offset w24, -48
	.cfi_offset w30, -56
	.cfi_offset w29, -64
	.cfi_offset b8, -80
	.cfi_remember_state
	adrp	x8, :got:__memprof_field_counters_v1
	adrp	x9, :gottprel:__memprof_field_thread_offset_v1
	mov	w19, w2
.Ltmp3:
	ldr	x8, [x8, :got_lo12:__memprof_field_counters_v1]
	ldr	x9, [x9, :gottprel_lo12:__memprof_field_thread_offset_v1]
	mrs	x10, TPIDR_EL0
	mov	x21, x1
.Ltmp4:
	mov	x20, x0
.Ltmp5:
	ldr	x24, [x10, x9]
.Ltmp6:
	.file	3 "lib/memprof/../../include/memprof" "memprof.h"
	.loc	3 61 12 prologue_end
	adrp	x9, :got:__memprof_change_labels_v1
	ldr	x22, [x8]
	ldr	x9, [x9, :got_lo12:__memprof_change_labels_v1]
.Ltmp7:
	.loc	3 68 15
	adrp	x8, .L.str
	add	x8, x8, :lo12:.L.str
.Ltmp8:
	.loc	3 69 17
	adrp	x10, .L.str.1
	add	x10, x10, :lo12:.L.str.1
.Ltmp9:
	.loc	3 68 15
	stp	x8, x10, [sp, #16]
.Ltmp10:
	.loc	3 61 12
	cbz	x9, .LBB1_2
.Ltmp11:
	.loc	3 62 18
	add	x0, sp, #16
	mov	w1, #1
	bl	__memprof_change_labels_v1
.Ltmp12:
	mov	w23, w0
	b	.LBB1_3
.Ltmp13:
.LBB1_2:
	.loc	3 0 18 is_stmt 0
	mov	w23, wzr
.Ltmp14:
.LBB1_3:
	add	x24, x22, x24
.Ltmp15:
	.loc	1 22 31 is_stmt 1
	bl	open_account
.Ltmp16:
	.loc	3 79 9 is_stmt 0
	adrp	x8, :got:__memprof_replace_labels_v1
.Ltmp17:
	.loc	1 22 31 is_stmt 1
	mov	x22, x0
.Ltmp18:
	.loc	3 79 9
	ldr	x8, [x8, :got_lo12:__memprof_replace_labels_v1]
	cbz	x8, .LBB1_5
.Ltmp19:
	.loc	3 80 9
	mov	w0, w23
	bl	__memprof_replace_labels_v1
.Ltmp20:
.LBB1_5:
	.loc	1 26 19
	adrp	x9, :got:__memprof_shadow_memory_dynamic_address
	lsr	x8, x22, #6
	and	x11, x22, #0x3f
	ldr	x9, [x9, :got_lo12:__memprof_shadow_memory_dynamic_address]
.Ltmp21:
	.loc	1 27 5 discriminator 2
	cmp	x20, #1
.Ltmp22:
	.loc	1 26 19
	ldr	x23, [x9]
.Ltmp23:
	adrp	x9, :got:__memprof_field_map_v1
	ldr	x9, [x9, :got_lo12:__memprof_field_map_v1]
	ldr	x10, [x23, x8, lsl #3]
	ldr	x9, [x9]
	add	x10, x10, #1
	str	x10, [x23, x8, lsl #3]
	ldr	w10, [x9, x8, lsl #2]
	add	x10, x10, x11
	mov	w11, #3136
	add	x10, x24, x10, lsl #3
	movk	w11, #24569, lsl #16
	ldr	x12, [x10, x11]
	add	x12, x12, #1
	str	x12, [x10, x11]
	str	xzr, [x22]
.Ltmp24:
	.loc	1 27 5 discriminator 2
	b.lt	.LBB1_8
.Ltmp25:
	.loc	1 0 5 is_stmt 0
	add	x11, x22, #8
	mov	w12, #23936
	mov	w14, #3136
	lsr	x13, x11, #6
	mov	w15, #44736
	mov	x10, xzr
	movk	w12, #16379, lsl #16
	movk	w14, #24569, lsl #16
	movk	w15, #8189, lsl #16
	mov	w16, #1
.Ltmp26:
.LBB1_7:
	.loc	1 28 23
	ldr	x17, [x23, x8, lsl #3]
	and	x18, x22, #0x3f
	.loc	1 29 22 is_stmt 1
	lsr	x1, x11, #3
	.loc	1 28 23
	add	x17, x17, #1
	str	x17, [x23, x8, lsl #3]
	ldr	w17, [x9, x8, lsl #2]
	add	x17, x17, x18
	add	x17, x24, x17, lsl #3
	ldr	x0, [x17, x12]
	add	x0, x0, #1
	str	x0, [x17, x12]
	ldr	x17, [x22]
	ldr	x0, [x23, x8, lsl #3]
	add	x0, x0, #1
	str	x0, [x23, x8, lsl #3]
	add	x17, x10, x17
	ldr	w0, [x9, x8, lsl #2]
.Ltmp27:
	.loc	1 27 47 discriminator 4
	add	x10, x10, #1
.Ltmp28:
	.loc	1 27 5 discriminator 2
	cmp	x20, x10
.Ltmp29:
	.loc	1 28 23
	add	x18, x0, x18
	add	x18, x24, x18, lsl #3
	ldr	x0, [x18, x14]
	add	x0, x0, #1
	str	x0, [x18, x14]
	.loc	1 29 22
	and	x18, x1, #0x1ffffffffffffff8
	.loc	1 28 23
	str	x17, [x22]
	.loc	1 29 22
	ldr	x17, [x23, x18]
	add	x17, x17, #1
	str	x17, [x23, x18]
	and	x18, x11, #0x3f
	ldr	w17, [x9, x13, lsl #2]
	add	x17, x17, x18
	add	x17, x24, x17, lsl #3
	ldr	x18, [x17, x15]
	add	x18, x18, #1
	str	x18, [x17, x15]
	str	w16, [x22, #8]
.Ltmp30:
	.loc	1 27 5 discriminator 2
	b.ne	.LBB1_7
.Ltmp31:
.LBB1_8:
	.loc	1 31 5
	add	x0, x22, #32
	.loc	1 31 49 is_stmt 0
	add	x1, x22, #12
	.loc	1 31 5
	mov	x2, x21
	.loc	1 31 31
	add	x20, x22, #32
.Ltmp32:
	.loc	1 31 5
	bl	__memprof_memcpy
.Ltmp33:
	.loc	1 32 5
	add	x0, x22, #13
	.loc	1 31 49
	add	x1, x22, #12
	.loc	1 32 5 is_stmt 1
	mov	x2, x21
	bl	__memprof_memmove
.Ltmp34:
	.loc	1 31 49 is_stmt 0
	add	x0, x22, #12
	.loc	1 33 5 is_stmt 1
	mov	w1, #1
	mov	x2, x21
	bl	__memprof_memset
.Ltmp35:
	.loc	1 37 22 is_stmt 0
	and	w9, w19, #0x1
.Ltmp36:
	ubfx	w8, w19, #1, #1
	.loc	1 38 46
	fmov	s0, w9
	mov	v0.h[1], w8
	.loc	1 37 22
	ubfx	w8, w19, #2, #1
	.loc	1 38 46
	mov	v0.h[2], w8
	.loc	1 37 22
	ubfx	w8, w19, #3, #1
	.loc	1 38 46 is_stmt 1
	mov	v0.h[3], w8
	adrp	x8, .LCPI1_0
	ldr	d1, [x8, :lo12:.LCPI1_0]
	shl	v0.4h, v0.4h, #15
	cmlt	v0.4h, v0.4h, #0
	and	v0.8b, v0.8b, v1.8b
	addv	h8, v0.4h
	fmov	w9, s8
	.loc	1 38 24 is_stmt 0
	and	w8, w9, #0xf
	fmov	s0, w8
	cnt	v0.8b, v0.8b
	fmov	w8, s0
	cbz	w8, .LBB1_10
.Ltmp37:
	.loc	1 38 24 is_stmt 1
	orr	w9, w9, #0x10
	rbit	w9, w9
	clz	w9, w9
	add	x9, x20, w9, uxtw #2
	lsr	x9, x9, #3
	and	x9, x9, #0x1ffffffffffffff8
	ldr	x10, [x23, x9]
	add	x8, x10, x8
	str	x8, [x23, x9]
.Ltmp38:
.LBB1_10:
	.loc	1 38 24
	fmov	w19, s8
.Ltmp39:
	mov	x0, x20
	mov	w2, #4
	mov	w3, wzr
	and	x1, x19, #0xf
	bl	__memprof_count_lanes_v1
.Ltmp40:
	tbnz	w19, #0, .LBB1_23
.Ltmp41:
	tbnz	w19, #1, .LBB1_24
.Ltmp42:
.LBB1_12:
	tbnz	w19, #2, .LBB1_25
.Ltmp43:
.LBB1_13:
	tbz	w19, #3, .LBB1_15
.Ltmp44:
.LBB1_14:
	.loc	1 38 24
	add	x8, x20, #12
	ld1	{ v0.s }[3], [x8]
.Ltmp45:
.LBB1_15:
	.loc	1 39 5 is_stmt 0
	fmov	w9, s8
	and	w8, w9, #0xf
	fmov	s1, w8
	cnt	v2.8b, v1.8b
	.loc	1 39 41
	movi	v1.4s, #1
	.loc	1 39 5
	fmov	w8, s2
	cbz	w8, .LBB1_17
.Ltmp46:
	orr	w9, w9, #0x10
	rbit	w9, w9
	clz	w9, w9
	add	x9, x20, w9, uxtw #2
	lsr	x9, x9, #3
	and	x9, x9, #0x1ffffffffffffff8
	ldr	x10, [x23, x9]
	add	x8, x10, x8
	str	x8, [x23, x9]
.Ltmp47:
.LBB1_17:
	.loc	1 39 5 is_stmt 1
	fmov	w19, s8
	.loc	1 39 0 is_stmt 0
	add	v0.4s, v0.4s, v1.4s
.Ltmp48:
	.loc	1 39 5
	mov	x0, x20
	mov	w2, #4
	mov	w3, #1
	and	x1, x19, #0xf
	str	q0, [sp]
	bl	__memprof_count_lanes_v1
.Ltmp49:
	.loc	1 0 5
	ldr	q1, [sp]
	.loc	1 39 5
	tbnz	w19, #0, .LBB1_26
.Ltmp50:
	tbnz	w19, #1, .LBB1_27
.Ltmp51:
.LBB1_19:
	tbnz	w19, #2, .LBB1_28
.Ltmp52:
.LBB1_20:
	tbz	w19, #3, .LBB1_22
.Ltmp53:
.LBB1_21:
	mov	s0, v1.s[3]
	str	s0, [x20, #12]
.Ltmp54:
.LBB1_22:
	.cfi_def_cfa wsp, 112
	.loc	1 43 1 epilogue_begin is_stmt 1
	ldp	x20, x19, [sp, #96]
	ldr	d8, [sp, #32]
	ldp	x22, x21, [sp, #80]
.Ltmp55:
	ldp	x24, x23, [sp, #64]
	ldp	x29, x30, [sp, #48]
	add	sp, sp, #112
	.cfi_def_cfa_offset 0
	.cfi_restore w19
	.cfi_restore w20
	.cfi_restore w21
	.cfi_restore w22
	.cfi_restore w23
	.cfi_restore w24
	.cfi_restore w30
	.cfi_restore w29
	.cfi_restore b8
	ret
.Ltmp56:
.LBB1_23:
	.cfi_restore_state
	.loc	1 38 24
	ldr	s0, [x20]
	tbz	w19, #1, .LBB1_12
.Ltmp57:
.LBB1_24:
	.loc	1 38 24
	add	x8, x20, #4
	ld1	{ v0.s }[1], [x8]
	tbz	w19, #2, .LBB1_13
.Ltmp58:
.LBB1_25:
	.loc	1 38 24
	add	x8, x20, #8
	ld1	{ v0.s }[2], [x8]
	tbnz	w19, #3, .LBB1_14
	b	.LBB1_15
.Ltmp59:
.LBB1_26:
	.loc	1 39 5 is_stmt 0
	str	s1, [x20]
	tbz	w19, #1, .LBB1_19
.Ltmp60:
.LBB1_27:
	mov	s0, v1.s[1]
	str	s0, [x20, #4]
	tbz	w19, #2, .LBB1_20
.Ltmp61:
.LBB1_28:
	mov	s0, v1.s[2]
	str	s0, [x20, #8]
	tbnz	w19, #3, .LBB1_21
	b	.LBB1_22
.Ltmp62:
.Lfunc_end1:
	.size	use_account, .Lfunc_end1-use_account
	.cfi_endproc
	.file	4 "lib/memprof/../../include/memprof" "labels.h"

	.p2align	2
	.type	memprof.register_module,@function
memprof.register_module:
.Lfunc_begin2:
	.cfi_startproc
	stp	x29, x30, [sp, #-16]!
	.cfi_def_cfa_offset 16
	mov	x29, sp
	.cfi_def_cfa w29, 16
	.cfi_offset w30, -8
	.cfi_offset w29, -16
	mov	w0, #5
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
	.type	__memprof_has_fields_v1,@object
	.section	.rodata,"a",@progbits
	.weak	__memprof_has_fields_v1
	.p2align	2, 0x0
__memprof_has_fields_v1:
	.byte	1
	.size	__memprof_has_fields_v1, 1

	.section	.debug_loc,"",@progbits
.Ldebug_loc0:
	.xword	.Lfunc_begin1-.Lfunc_begin0
	.xword	.Ltmp5-.Lfunc_begin0
	.hword	1
	.byte	80
	.xword	.Ltmp5-.Lfunc_begin0
	.xword	.Ltmp32-.Lfunc_begin0
	.hword	1
	.byte	100
	.xword	.Ltmp32-.Lfunc_begin0
	.xword	.Lfunc_end1-.Lfunc_begin0
	.hword	4
	.byte	243
	.byte	1
	.byte	80
	.byte	159
	.xword	0
	.xword	0
.Ldebug_loc1:
	.xword	.Lfunc_begin1-.Lfunc_begin0
	.xword	.Ltmp4-.Lfunc_begin0
	.hword	1
	.byte	81
	.xword	.Ltmp4-.Lfunc_begin0
	.xword	.Ltmp55-.Lfunc_begin0
	.hword	1
	.byte	101
	.xword	.Ltmp55-.Lfunc_begin0
	.xword	.Ltmp56-.Lfunc_begin0
	.hword	4
	.byte	243
	.byte	1
	.byte	81
	.byte	159
	.xword	.Ltmp56-.Lfunc_begin0
	.xword	.Lfunc_end1-.Lfunc_begin0
	.hword	1
	.byte	101
	.xword	0
	.xword	0
.Ldebug_loc2:
	.xword	.Lfunc_begin1-.Lfunc_begin0
	.xword	.Ltmp3-.Lfunc_begin0
	.hword	1
	.byte	82
	.xword	.Ltmp3-.Lfunc_begin0
	.xword	.Ltmp39-.Lfunc_begin0
	.hword	1
	.byte	99
	.xword	.Ltmp39-.Lfunc_begin0
	.xword	.Lfunc_end1-.Lfunc_begin0
	.hword	4
	.byte	243
	.byte	1
	.byte	82
	.byte	159
	.xword	0
	.xword	0
.Ldebug_loc3:
	.xword	.Ltmp8-.Lfunc_begin0
	.xword	.Ltmp12-.Lfunc_begin0
	.hword	1
	.byte	88
	.xword	0
	.xword	0
.Ldebug_loc4:
	.xword	.Ltmp9-.Lfunc_begin0
	.xword	.Ltmp12-.Lfunc_begin0
	.hword	1
	.byte	90
	.xword	0
	.xword	0
.Ldebug_loc5:
	.xword	.Ltmp10-.Lfunc_begin0
	.xword	.Ltmp13-.Lfunc_begin0
	.hword	3
	.byte	143
	.byte	16
	.byte	159
	.xword	0
	.xword	0
.Ldebug_loc6:
	.xword	.Ltmp10-.Lfunc_begin0
	.xword	.Ltmp13-.Lfunc_begin0
	.hword	2
	.byte	49
	.byte	159
	.xword	0
	.xword	0
.Ldebug_loc7:
	.xword	.Ltmp15-.Lfunc_begin0
	.xword	.Ltmp23-.Lfunc_begin0
	.hword	1
	.byte	103
	.xword	0
	.xword	0
.Ldebug_loc8:
	.xword	.Ltmp18-.Lfunc_begin0
	.xword	.Ltmp55-.Lfunc_begin0
	.hword	1
	.byte	102
	.xword	.Ltmp56-.Lfunc_begin0
	.xword	.Lfunc_end1-.Lfunc_begin0
	.hword	1
	.byte	102
	.xword	0
	.xword	0
.Ldebug_loc9:
	.xword	.Ltmp18-.Lfunc_begin0
	.xword	.Ltmp20-.Lfunc_begin0
	.hword	1
	.byte	103
	.xword	0
	.xword	0
.Ldebug_loc10:
	.xword	.Ltmp20-.Lfunc_begin0
	.xword	.Ltmp55-.Lfunc_begin0
	.hword	1
	.byte	102
	.xword	.Ltmp56-.Lfunc_begin0
	.xword	.Lfunc_end1-.Lfunc_begin0
	.hword	1
	.byte	102
	.xword	0
	.xword	0
.Ldebug_loc11:
	.xword	.Ltmp24-.Lfunc_begin0
	.xword	.Ltmp26-.Lfunc_begin0
	.hword	3
	.byte	17
	.byte	0
	.byte	159
	.xword	.Ltmp26-.Lfunc_begin0
	.xword	.Ltmp31-.Lfunc_begin0
	.hword	1
	.byte	90
	.xword	0
	.xword	0
.Ldebug_loc12:
	.xword	.Ltmp45-.Lfunc_begin0
	.xword	.Ltmp48-.Lfunc_begin0
	.hword	2
	.byte	144
	.byte	64
	.xword	0
	.xword	0
	.section	.debug_abbrev,"",@progbits
	.byte	1
	.byte	17
	.byte	1
	.byte	37
	.byte	14
	.byte	19
	.byte	5
	.byte	3
	.byte	14
	.byte	16
	.byte	23
	.byte	27
	.byte	14
	.byte	17
	.byte	1
	.byte	18
	.byte	6
	.byte	0
	.byte	0
	.byte	2
	.byte	52
	.byte	0
	.byte	73
	.byte	19
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	2
	.byte	24
	.byte	0
	.byte	0
	.byte	3
	.byte	1
	.byte	1
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	4
	.byte	33
	.byte	0
	.byte	73
	.byte	19
	.byte	55
	.byte	11
	.byte	0
	.byte	0
	.byte	5
	.byte	36
	.byte	0
	.byte	3
	.byte	14
	.byte	62
	.byte	11
	.byte	11
	.byte	11
	.byte	0
	.byte	0
	.byte	6
	.byte	36
	.byte	0
	.byte	3
	.byte	14
	.byte	11
	.byte	11
	.byte	62
	.byte	11
	.byte	0
	.byte	0
	.byte	7
	.byte	46
	.byte	1
	.byte	17
	.byte	1
	.byte	18
	.byte	6
	.byte	64
	.byte	24
	.ascii	"\227B"
	.byte	25
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	39
	.byte	25
	.byte	63
	.byte	25
	.byte	0
	.byte	0
	.byte	8
	.byte	22
	.byte	0
	.byte	73
	.byte	19
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	0
	.byte	0
	.byte	9
	.byte	5
	.byte	0
	.byte	2
	.byte	23
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	10
	.byte	52
	.byte	0
	.byte	2
	.byte	23
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	11
	.byte	52
	.byte	0
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	12
	.byte	52
	.byte	0
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	73
	.byte	19
	.byte	52
	.byte	25
	.byte	0
	.byte	0
	.byte	13
	.byte	29
	.byte	1
	.byte	49
	.byte	19
	.byte	17
	.byte	1
	.byte	18
	.byte	6
	.byte	88
	.byte	11
	.byte	89
	.byte	11
	.byte	87
	.byte	11
	.byte	0
	.byte	0
	.byte	14
	.byte	5
	.byte	0
	.byte	2
	.byte	23
	.byte	49
	.byte	19
	.byte	0
	.byte	0
	.byte	15
	.byte	52
	.byte	0
	.byte	2
	.byte	24
	.byte	49
	.byte	19
	.byte	0
	.byte	0
	.byte	16
	.byte	29
	.byte	1
	.byte	49
	.byte	19
	.byte	85
	.byte	23
	.byte	88
	.byte	11
	.byte	89
	.byte	11
	.byte	87
	.byte	11
	.byte	0
	.byte	0
	.byte	17
	.byte	11
	.byte	1
	.byte	85
	.byte	23
	.byte	0
	.byte	0
	.byte	18
	.ascii	"\211\202\001"
	.byte	0
	.byte	49
	.byte	19
	.byte	17
	.byte	1
	.byte	0
	.byte	0
	.byte	19
	.byte	1
	.byte	1
	.ascii	"\207B"
	.byte	25
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	20
	.byte	46
	.byte	1
	.byte	17
	.byte	1
	.byte	18
	.byte	6
	.byte	64
	.byte	24
	.ascii	"\227B"
	.byte	25
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	39
	.byte	25
	.byte	73
	.byte	19
	.byte	63
	.byte	25
	.byte	0
	.byte	0
	.byte	21
	.byte	52
	.byte	0
	.byte	2
	.byte	24
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	22
	.byte	46
	.byte	1
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	39
	.byte	25
	.byte	73
	.byte	19
	.byte	60
	.byte	25
	.byte	63
	.byte	25
	.byte	0
	.byte	0
	.byte	23
	.byte	5
	.byte	0
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	24
	.byte	15
	.byte	0
	.byte	0
	.byte	0
	.byte	25
	.byte	46
	.byte	1
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	39
	.byte	25
	.byte	73
	.byte	19
	.byte	32
	.byte	11
	.byte	0
	.byte	0
	.byte	26
	.byte	5
	.byte	0
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	27
	.byte	15
	.byte	0
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	28
	.byte	38
	.byte	0
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	29
	.byte	19
	.byte	1
	.byte	3
	.byte	14
	.byte	11
	.byte	11
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	0
	.byte	0
	.byte	30
	.byte	13
	.byte	0
	.byte	3
	.byte	14
	.byte	73
	.byte	19
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	56
	.byte	11
	.byte	0
	.byte	0
	.byte	31
	.byte	46
	.byte	1
	.byte	3
	.byte	14
	.byte	58
	.byte	11
	.byte	59
	.byte	11
	.byte	39
	.byte	25
	.byte	32
	.byte	11
	.byte	0
	.byte	0
	.byte	32
	.byte	53
	.byte	0
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	0
	.section	.debug_info,"",@progbits
.Lcu_begin0:
	.word	.Ldebug_info_end0-.Ldebug_info_start0
.Ldebug_info_start0:
	.hword	4
	.word	.debug_abbrev
	.byte	8
	.byte	1
	.word	.Linfo_string0
	.hword	29
	.word	.Linfo_string1
	.word	.Lline_table_start0
	.word	.Linfo_string2
	.xword	.Lfunc_begin0
	.word	.Lfunc_end1-.Lfunc_begin0
	.byte	2
	.word	59
	.byte	1
	.byte	21
	.byte	9
	.byte	3
	.xword	.L.str
	.byte	3
	.word	71
	.byte	4
	.word	78
	.byte	5
	.byte	0
	.byte	5
	.word	.Linfo_string3
	.byte	8
	.byte	1
	.byte	6
	.word	.Linfo_string4
	.byte	8
	.byte	7
	.byte	2
	.word	102
	.byte	1
	.byte	21
	.byte	9
	.byte	3
	.xword	.L.str.1
	.byte	3
	.word	71
	.byte	4
	.word	78
	.byte	8
	.byte	0
	.byte	7
	.xword	.Lfunc_begin1
	.word	.Lfunc_end1-.Lfunc_begin1
	.byte	1
	.byte	109

	.word	.Linfo_string21
	.byte	1
	.byte	20


	.byte	8
	.word	419
	.word	.Linfo_string5
	.byte	1
	.byte	36
	.byte	9
	.word	.Ldebug_loc0
	.word	.Linfo_string30
	.byte	1
	.byte	20
	.word	770
	.byte	9
	.word	.Ldebug_loc1
	.word	.Linfo_string31
	.byte	1
	.byte	20
	.word	513
	.byte	9
	.word	.Ldebug_loc2
	.word	.Linfo_string32
	.byte	1
	.byte	20
	.word	808
	.byte	10
	.word	.Ldebug_loc7
	.word	.Linfo_string34
	.byte	1
	.byte	21
	.word	566
	.byte	10
	.word	.Ldebug_loc8
	.word	.Linfo_string22
	.byte	1
	.byte	22
	.word	708
	.byte	10
	.word	.Ldebug_loc10
	.word	.Linfo_string35
	.byte	1
	.byte	25
	.word	815
	.byte	10
	.word	.Ldebug_loc12
	.word	.Linfo_string37
	.byte	1
	.byte	38
	.word	407
	.byte	11
	.word	.Linfo_string39
	.byte	1
	.byte	37
	.word	135
	.byte	12
	.word	.Linfo_string40
	.byte	1
	.byte	22
	.word	713

	.byte	13
	.word	637
	.xword	.Ltmp6
	.word	.Ltmp13-.Ltmp6
	.byte	1
	.byte	21
	.byte	28
	.byte	14
	.word	.Ldebug_loc3
	.word	649
	.byte	14
	.word	.Ldebug_loc4
	.word	660
	.byte	15
	.byte	2
	.byte	143
	.byte	16
	.word	671
	.byte	16
	.word	531
	.word	.Ldebug_ranges0
	.byte	3
	.byte	70
	.byte	12
	.byte	14
	.word	.Ldebug_loc5
	.word	543
	.byte	14
	.word	.Ldebug_loc6
	.word	554
	.byte	0
	.byte	0
	.byte	16
	.word	683
	.word	.Ldebug_ranges1
	.byte	1
	.byte	23
	.byte	5
	.byte	14
	.word	.Ldebug_loc9
	.word	691
	.byte	0
	.byte	17
	.word	.Ldebug_ranges2
	.byte	10
	.word	.Ldebug_loc11
	.word	.Linfo_string36
	.byte	1
	.byte	27
	.word	770
	.byte	0
	.byte	18
	.word	431
	.xword	.Ltmp16
	.byte	8
	.word	825
	.word	.Linfo_string38
	.byte	1
	.byte	35
	.byte	0
	.byte	19

	.word	71
	.byte	4
	.word	78
	.byte	1
	.byte	0
	.byte	20
	.xword	.Lfunc_begin0
	.word	.Lfunc_end0-.Lfunc_begin0
	.byte	1
	.byte	109

	.word	.Linfo_string20
	.byte	1
	.byte	14

	.word	512

	.byte	21
	.byte	2
	.byte	143
	.byte	8
	.word	.Linfo_string22
	.byte	1
	.byte	15
	.word	703
	.byte	12
	.word	.Linfo_string29
	.byte	1
	.byte	15
	.word	713

	.byte	18
	.word	495
	.xword	.Ltmp1
	.byte	0
	.byte	22
	.word	.Linfo_string6
	.byte	1
	.byte	5

	.word	512


	.byte	23
	.word	513
	.byte	0
	.byte	24
	.byte	8
	.word	524
	.word	.Linfo_string8
	.byte	2
	.byte	18
	.byte	5
	.word	.Linfo_string7
	.byte	7
	.byte	8
	.byte	25
	.word	.Linfo_string9
	.byte	3
	.byte	59

	.word	566
	.byte	1
	.byte	26
	.word	.Linfo_string12
	.byte	3
	.byte	59
	.word	584
	.byte	26
	.word	.Linfo_string16
	.byte	3
	.byte	60
	.word	513
	.byte	0
	.byte	8
	.word	577
	.word	.Linfo_string11
	.byte	3
	.byte	15
	.byte	5
	.word	.Linfo_string10
	.byte	7
	.byte	4
	.byte	27
	.word	589
	.byte	28
	.word	594
	.byte	29
	.word	.Linfo_string15
	.byte	16
	.byte	4
	.byte	5
	.byte	30
	.word	.Linfo_string13
	.word	627
	.byte	4
	.byte	6
	.byte	0
	.byte	30
	.word	.Linfo_string14
	.word	627
	.byte	4
	.byte	7
	.byte	8
	.byte	0
	.byte	27
	.word	632
	.byte	28
	.word	71
	.byte	25
	.word	.Linfo_string17
	.byte	3
	.byte	66

	.word	566
	.byte	1
	.byte	26
	.word	.Linfo_string13
	.byte	3
	.byte	66
	.word	627
	.byte	26
	.word	.Linfo_string14
	.byte	3
	.byte	66
	.word	627
	.byte	11
	.word	.Linfo_string18
	.byte	3
	.byte	67
	.word	594
	.byte	0
	.byte	31
	.word	.Linfo_string19
	.byte	3
	.byte	78

	.byte	1
	.byte	26
	.word	.Linfo_string12
	.byte	3
	.byte	78
	.word	566
	.byte	0
	.byte	32
	.word	708
	.byte	27
	.word	713
	.byte	29
	.word	.Linfo_string22
	.byte	48
	.byte	1
	.byte	7
	.byte	30
	.word	.Linfo_string23
	.word	770
	.byte	1
	.byte	8
	.byte	0
	.byte	30
	.word	.Linfo_string25
	.word	777
	.byte	1
	.byte	9
	.byte	8
	.byte	30
	.word	.Linfo_string27
	.word	784
	.byte	1
	.byte	10
	.byte	12
	.byte	30
	.word	.Linfo_string28
	.word	796
	.byte	1
	.byte	11
	.byte	32
	.byte	0
	.byte	5
	.word	.Linfo_string24
	.byte	5
	.byte	8
	.byte	5
	.word	.Linfo_string26
	.byte	5
	.byte	4
	.byte	3
	.word	71
	.byte	4
	.word	78
	.byte	20
	.byte	0
	.byte	3
	.word	777
	.byte	4
	.word	78
	.byte	4
	.byte	0
	.byte	5
	.word	.Linfo_string33
	.byte	8
	.byte	1
	.byte	27
	.word	820
	.byte	32
	.word	713
	.byte	19

	.word	777
	.byte	4
	.word	78
	.byte	4
	.byte	0
	.byte	0
.Ldebug_info_end0:
	.section	.debug_ranges,"",@progbits
.Ldebug_ranges0:
	.xword	.Ltmp6-.Lfunc_begin0
	.xword	.Ltmp7-.Lfunc_begin0
	.xword	.Ltmp10-.Lfunc_begin0
	.xword	.Ltmp13-.Lfunc_begin0
	.xword	0
	.xword	0
.Ldebug_ranges1:
	.xword	.Ltmp16-.Lfunc_begin0
	.xword	.Ltmp17-.Lfunc_begin0
	.xword	.Ltmp18-.Lfunc_begin0
	.xword	.Ltmp20-.Lfunc_begin0
	.xword	0
	.xword	0
.Ldebug_ranges2:
	.xword	.Ltmp21-.Lfunc_begin0
	.xword	.Ltmp22-.Lfunc_begin0
	.xword	.Ltmp24-.Lfunc_begin0
	.xword	.Ltmp31-.Lfunc_begin0
	.xword	0
	.xword	0
	.section	.debug_str,"MS",@progbits,1
.Linfo_string0:
	.byte	0
.Linfo_string1:
	.asciz	"counted.c"
.Linfo_string2:
	.asciz	"."
.Linfo_string3:
	.asciz	"char"
.Linfo_string4:
	.asciz	"__ARRAY_SIZE_TYPE__"
.Linfo_string5:
	.asciz	"four_bits"
.Linfo_string6:
	.asciz	"malloc"
.Linfo_string7:
	.asciz	"unsigned long"
.Linfo_string8:
	.asciz	"size_t"
.Linfo_string9:
	.asciz	"memprof_set_labels"
.Linfo_string10:
	.asciz	"unsigned int"
.Linfo_string11:
	.asciz	"memprof_labels"
.Linfo_string12:
	.asciz	"labels"
.Linfo_string13:
	.asciz	"key"
.Linfo_string14:
	.asciz	"value"
.Linfo_string15:
	.asciz	"memprof_label"
.Linfo_string16:
	.asciz	"count"
.Linfo_string17:
	.asciz	"memprof_set_label"
.Linfo_string18:
	.asciz	"label"
.Linfo_string19:
	.asciz	"memprof_restore_labels"
.Linfo_string20:
	.asciz	"open_account"
.Linfo_string21:
	.asciz	"use_account"
.Linfo_string22:
	.asciz	"account"
.Linfo_string23:
	.asciz	"balance"
.Linfo_string24:
	.asciz	"long"
.Linfo_string25:
	.asciz	"visits"
.Linfo_string26:
	.asciz	"int"
.Linfo_string27:
	.asciz	"name"
.Linfo_string28:
	.asciz	"history"
.Linfo_string29:
	.asciz	"__memprof_type_15_40_0_1"
.Linfo_string30:
	.asciz	"rounds"
.Linfo_string31:
	.asciz	"length_bytes"
.Linfo_string32:
	.asciz	"lanes"
.Linfo_string33:
	.asciz	"unsigned char"
.Linfo_string34:
	.asciz	"outer"
.Linfo_string35:
	.asciz	"each"
.Linfo_string36:
	.asciz	"round"
.Linfo_string37:
	.asciz	"values"
.Linfo_string38:
	.asciz	"four_ints"
.Linfo_string39:
	.asciz	"mask"
.Linfo_string40:
	.asciz	"__memprof_type_22_31_0_0"
	.weak	__memprof_change_labels_v1
	.weak	__memprof_replace_labels_v1
	.section	".note.GNU-stack","",@progbits
	.section	.debug_line,"",@progbits
.Lline_table_start0:
