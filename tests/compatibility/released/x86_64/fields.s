	.file	"counted.c"
	.file	1 "." "counted.c"
	.text
	.globl	open_account
	.p2align	4
	.type	open_account,@function
open_account:
.Lfunc_begin0:
	.loc	1 14 0
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	subq	$16, %rsp
.Ltmp0:
	.loc	1 15 40 prologue_end
	movl	$48, %edi
	callq	malloc@PLT
.Ltmp1:
	.loc	1 15 30
	movq	%rax, -8(%rbp)
	.loc	1 16 12
	movq	-8(%rbp), %rax
	.loc	1 16 5 epilogue_begin is_stmt 0
	addq	$16, %rsp
	popq	%rbp
	.cfi_def_cfa %rsp, 8
	retq
.Ltmp2:
.Lfunc_end0:
	.size	open_account, .Lfunc_end0-open_account
	.cfi_endproc
	.file	2 "/usr/lib/llvm-22/lib/clang/22/include" "__stddef_size_t.h"

	.globl	use_account
	.p2align	4
	.type	use_account,@function
use_account:
.Lfunc_begin1:
	.loc	1 20 0 is_stmt 1
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	pushq	%r15
	pushq	%r14
	pushq	%r13
	pushq	%r12
	pushq	%rbx
	subq	$56, %rsp
	.cfi_offset %rbx, -56
	.cfi_offset %r12, -48
	.cfi_offset %r13, -40
	.cfi_offset %r14, -32
	.cfi_offset %r15, -24
	movl	%edx, %r14d
	movq	%rsi, -64(%rbp)
.Ltmp3:
	movq	%rdi, %rbx
	movq	__memprof_field_counters_v1@GOTPCREL(%rip), %rax
	movq	(%rax), %r13
.Ltmp4:
	.file	3 "lib/memprof/../../include/memprof" "memprof.h"
	.loc	3 68 15 prologue_end
	leaq	.L.str(%rip), %rax
.Ltmp5:
	movq	%rax, -88(%rbp)
	.loc	3 69 17
	leaq	.L.str.1(%rip), %rax
.Ltmp6:
	movq	%rax, -80(%rbp)
.Ltmp7:
	.loc	3 0 17 is_stmt 0
	movq	__memprof_field_thread_offset_v1@GOTTPOFF(%rip), %rax
.Ltmp8:
	addq	%fs:(%rax), %r13
.Ltmp9:
	.loc	3 61 12 is_stmt 1
	cmpq	$0, __memprof_change_labels_v1@GOTPCREL(%rip)
	je	.LBB1_1
.Ltmp10:
	.loc	3 0 12 is_stmt 0
	leaq	-88(%rbp), %rdi
	.loc	3 62 18 is_stmt 1
	movl	$1, %esi
	callq	__memprof_change_labels_v1@PLT
.Ltmp11:
	movl	%eax, %r12d
	jmp	.LBB1_3
.Ltmp12:
.LBB1_1:
	.loc	3 0 18 is_stmt 0
	xorl	%r12d, %r12d
.Ltmp13:
.LBB1_3:
	.loc	1 22 31 is_stmt 1
	callq	open_account@PLT
.Ltmp14:
	.loc	1 22 31
	movq	%rax, %r15
.Ltmp15:
	.loc	3 79 9
	cmpq	$0, __memprof_replace_labels_v1@GOTPCREL(%rip)
	je	.LBB1_5
.Ltmp16:
	.loc	3 80 9
	movl	%r12d, %edi
	callq	__memprof_replace_labels_v1@PLT
.Ltmp17:
.LBB1_5:
	.loc	1 26 19
	movq	__memprof_shadow_memory_dynamic_address@GOTPCREL(%rip), %rax
	movq	(%rax), %r12
.Ltmp18:
	movq	%r15, %rax
	shrq	$6, %rax
	incq	(%r12,%rax,8)
	movq	__memprof_field_map_v1@GOTPCREL(%rip), %rcx
	movq	(%rcx), %rcx
	movl	%r15d, %edx
	andl	$63, %edx
	movl	(%rcx,%rax,4), %esi
	addq	%rdx, %rsi
	incq	1610157120(%r13,%rsi,8)
	movq	$0, (%r15)
.Ltmp19:
	.loc	1 27 32 discriminator 2
	testq	%rbx, %rbx
.Ltmp20:
	.loc	1 27 5 discriminator 2
	jle	.LBB1_8
.Ltmp21:
	.loc	1 0 5 is_stmt 0
	leaq	8(%r15), %rdx
	xorl	%esi, %esi
	movl	%r15d, %edi
	andl	$63, %edi
	movq	%rdx, %r8
	shrq	$6, %r8
	andl	$63, %edx
.Ltmp22:
	.p2align	4
.LBB1_7:
	.loc	1 28 23 is_stmt 1
	incq	(%r12,%rax,8)
	movl	(%rcx,%rax,4), %r9d
	addq	%rdi, %r9
	incq	1073438080(%r13,%r9,8)
	movq	(%r15), %r9
	incq	(%r12,%rax,8)
	addq	%rsi, %r9
	movl	(%rcx,%rax,4), %r10d
	addq	%rdi, %r10
	incq	1610157120(%r13,%r10,8)
	movq	%r9, (%r15)
	.loc	1 29 22
	incq	(%r12,%r8,8)
	movl	(%rcx,%r8,4), %r9d
	addq	%rdx, %r9
	incq	536719040(%r13,%r9,8)
	movl	$1, 8(%r15)
.Ltmp23:
	.loc	1 27 47 discriminator 4
	incq	%rsi
.Ltmp24:
	.loc	1 27 32 discriminator 2
	cmpq	%rsi, %rbx
.Ltmp25:
	.loc	1 27 5 discriminator 2
	jne	.LBB1_7
.Ltmp26:
.LBB1_8:
	.loc	1 31 31
	leaq	32(%r15), %rdi
	.loc	1 31 49 is_stmt 0
	leaq	12(%r15), %r13
	movq	%rdi, -72(%rbp)
	.loc	1 31 5
	movq	%r13, %rsi
	movq	-64(%rbp), %rbx
.Ltmp27:
	movq	%rbx, %rdx
	callq	__memprof_memcpy@PLT
.Ltmp28:
	.loc	1 32 5 is_stmt 1
	leaq	13(%r15), %rdi
	movq	%r13, %rsi
	movq	%rbx, %rdx
	callq	__memprof_memmove@PLT
.Ltmp29:
	.loc	1 33 5
	movq	%r13, %rdi
	movl	$1, %esi
	movq	%rbx, %rdx
	callq	__memprof_memset@PLT
.Ltmp30:
	.loc	1 37 22 is_stmt 0
	movl	%r14d, %eax
	andb	$1, %al
	movzbl	%al, %eax
	movl	%r14d, %ecx
	shrb	%cl
	andb	$1, %cl
	movzbl	%cl, %ecx
	shll	$16, %ecx
	orl	%eax, %ecx
	movd	%ecx, %xmm0
	movl	%r14d, %eax
	shrb	$2, %al
	andb	$1, %al
	movzbl	%al, %eax
	pinsrw	$2, %eax, %xmm0
	shrb	$3, %r14b
.Ltmp31:
	andb	$1, %r14b
	movzbl	%r14b, %eax
	pinsrw	$3, %eax, %xmm0
.Ltmp32:
	.loc	1 38 46 is_stmt 1
	punpcklwd	%xmm0, %xmm0
	.loc	1 38 24 is_stmt 0
	pslld	$31, %xmm0
	movmskps	%xmm0, %r14d
	leal	(,%r14,4), %ecx
	movabsq	$4841987667533046032, %r13
	movq	%r13, %rax
	movl	%ecx, -64(%rbp)
.Ltmp33:
	shrq	%cl, %rax
	andl	$7, %eax
	je	.LBB1_10
.Ltmp34:
	.loc	1 38 24 is_stmt 1
	leal	16(%r14), %ecx
	movzbl	%cl, %ecx
	rep		bsfl	%ecx, %ecx
	leaq	(%r15,%rcx,4), %rcx
	addq	$32, %rcx
	shrq	$6, %rcx
	addq	%rax, (%r12,%rcx,8)
.Ltmp35:
.LBB1_10:
	.loc	1 38 24
	movl	$4, %edx
	movq	-72(%rbp), %rbx
.Ltmp36:
	movq	%rbx, %rdi
	movq	%r14, %rsi
	xorl	%ecx, %ecx
	callq	__memprof_count_lanes_v1@PLT
.Ltmp37:
	.loc	1 38 24
	testb	$1, %r14b
	je	.LBB1_12
.Ltmp38:
	.loc	1 38 24
	movss	(%rbx), %xmm1
.Ltmp39:
.LBB1_12:
	.loc	1 38 24
	testb	$2, %r14b
	je	.LBB1_14
.Ltmp40:
	.loc	1 38 24
	movss	4(%rbx), %xmm0
	movlhps	%xmm1, %xmm0
	shufps	$226, %xmm1, %xmm0
	movaps	%xmm0, %xmm1
.Ltmp41:
.LBB1_14:
	.loc	1 0 24 is_stmt 0
	movl	-64(%rbp), %ecx
	.loc	1 38 24 is_stmt 1
	testb	$4, %r14b
	je	.LBB1_16
.Ltmp42:
	.loc	1 38 24
	movss	8(%rbx), %xmm0
	shufps	$48, %xmm1, %xmm0
	shufps	$132, %xmm0, %xmm1
.Ltmp43:
.LBB1_16:
	.loc	1 38 24
	testb	$8, %r14b
	je	.LBB1_18
.Ltmp44:
	.loc	1 38 24
	movss	12(%rbx), %xmm0
	shufps	$228, %xmm1, %xmm0
	shufps	$36, %xmm0, %xmm1
.Ltmp45:
.LBB1_18:
	.loc	1 39 41 is_stmt 0
	pcmpeqd	%xmm0, %xmm0
	.loc	1 39 5
	shrq	%cl, %r13
	andl	$7, %r13d
	je	.LBB1_20
.Ltmp46:
	leal	16(%r14), %eax
	movzbl	%al, %eax
	rep		bsfl	%eax, %eax
	leaq	(%rbx,%rax,4), %rax
	shrq	$6, %rax
	addq	%r13, (%r12,%rax,8)
.Ltmp47:
.LBB1_20:
	.loc	1 39 0 is_stmt 1
	psubd	%xmm0, %xmm1
.Ltmp48:
	.loc	1 0 0 is_stmt 0
	movdqa	%xmm1, -64(%rbp)
	.loc	1 39 5
	movl	$4, %edx
	movq	%rbx, %rdi
	movq	%r14, %rsi
	movl	$1, %ecx
	callq	__memprof_count_lanes_v1@PLT
.Ltmp49:
	.loc	1 0 5
	movdqa	-64(%rbp), %xmm1
	.loc	1 39 5
	testb	$1, %r14b
	jne	.LBB1_21
.Ltmp50:
	testb	$2, %r14b
	jne	.LBB1_23
.Ltmp51:
.LBB1_24:
	testb	$4, %r14b
	jne	.LBB1_25
.Ltmp52:
.LBB1_26:
	testb	$8, %r14b
	je	.LBB1_28
.Ltmp53:
.LBB1_27:
	pshufd	$255, %xmm1, %xmm0
	movd	%xmm0, 12(%rbx)
.Ltmp54:
.LBB1_28:
	.loc	1 43 1 epilogue_begin is_stmt 1
	addq	$56, %rsp
	popq	%rbx
	popq	%r12
	popq	%r13
	popq	%r14
	popq	%r15
.Ltmp55:
	popq	%rbp
	.cfi_def_cfa %rsp, 8
	retq
.Ltmp56:
.LBB1_21:
	.cfi_def_cfa %rbp, 16
	.loc	1 39 5 is_stmt 0
	movd	%xmm1, (%rbx)
	testb	$2, %r14b
	je	.LBB1_24
.Ltmp57:
.LBB1_23:
	pshufd	$85, %xmm1, %xmm0
	movd	%xmm0, 4(%rbx)
	testb	$4, %r14b
	je	.LBB1_26
.Ltmp58:
.LBB1_25:
	pshufd	$238, %xmm1, %xmm0
	movd	%xmm0, 8(%rbx)
	testb	$8, %r14b
	jne	.LBB1_27
	jmp	.LBB1_28
.Ltmp59:
.Lfunc_end1:
	.size	use_account, .Lfunc_end1-use_account
	.cfi_endproc
	.file	4 "lib/memprof/../../include/memprof" "labels.h"

	.p2align	4
	.type	memprof.register_module,@function
memprof.register_module:
.Lfunc_begin2:
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	movl	$5, %edi
	callq	__memprof_register_module_v1@PLT
	popq	%rbp
	.cfi_def_cfa %rsp, 8
	retq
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
	.quad	memprof.register_module
	.type	__memprof_has_fields_v1,@object
	.section	.rodata,"a",@progbits
	.weak	__memprof_has_fields_v1
__memprof_has_fields_v1:
	.byte	1
	.size	__memprof_has_fields_v1, 1

	.section	.debug_loc,"",@progbits
.Ldebug_loc0:
	.quad	.Lfunc_begin1-.Lfunc_begin0
	.quad	.Ltmp10-.Lfunc_begin0
	.short	1
	.byte	85
	.quad	.Ltmp10-.Lfunc_begin0
	.quad	.Ltmp27-.Lfunc_begin0
	.short	1
	.byte	83
	.quad	.Ltmp34-.Lfunc_begin0
	.quad	.Lfunc_end1-.Lfunc_begin0
	.short	4
	.byte	243
	.byte	1
	.byte	85
	.byte	159
	.quad	0
	.quad	0
.Ldebug_loc1:
	.quad	.Lfunc_begin1-.Lfunc_begin0
	.quad	.Ltmp3-.Lfunc_begin0
	.short	1
	.byte	84
	.quad	.Ltmp3-.Lfunc_begin0
	.quad	.Ltmp33-.Lfunc_begin0
	.short	2
	.byte	118
	.byte	64
	.quad	.Ltmp33-.Lfunc_begin0
	.quad	.Ltmp36-.Lfunc_begin0
	.short	1
	.byte	83
	.quad	.Ltmp38-.Lfunc_begin0
	.quad	.Lfunc_end1-.Lfunc_begin0
	.short	4
	.byte	243
	.byte	1
	.byte	84
	.byte	159
	.quad	0
	.quad	0
.Ldebug_loc2:
	.quad	.Lfunc_begin1-.Lfunc_begin0
	.quad	.Ltmp10-.Lfunc_begin0
	.short	1
	.byte	81
	.quad	.Ltmp10-.Lfunc_begin0
	.quad	.Ltmp31-.Lfunc_begin0
	.short	1
	.byte	94
	.quad	.Ltmp31-.Lfunc_begin0
	.quad	.Lfunc_end1-.Lfunc_begin0
	.short	4
	.byte	243
	.byte	1
	.byte	81
	.byte	159
	.quad	0
	.quad	0
.Ldebug_loc3:
	.quad	.Ltmp5-.Lfunc_begin0
	.quad	.Ltmp6-.Lfunc_begin0
	.short	1
	.byte	80
	.quad	0
	.quad	0
.Ldebug_loc4:
	.quad	.Ltmp6-.Lfunc_begin0
	.quad	.Ltmp8-.Lfunc_begin0
	.short	1
	.byte	80
	.quad	0
	.quad	0
.Ldebug_loc5:
	.quad	.Ltmp13-.Lfunc_begin0
	.quad	.Ltmp18-.Lfunc_begin0
	.short	1
	.byte	92
	.quad	0
	.quad	0
.Ldebug_loc6:
	.quad	.Ltmp15-.Lfunc_begin0
	.quad	.Ltmp55-.Lfunc_begin0
	.short	1
	.byte	95
	.quad	.Ltmp56-.Lfunc_begin0
	.quad	.Lfunc_end1-.Lfunc_begin0
	.short	1
	.byte	95
	.quad	0
	.quad	0
.Ldebug_loc7:
	.quad	.Ltmp17-.Lfunc_begin0
	.quad	.Ltmp55-.Lfunc_begin0
	.short	1
	.byte	95
	.quad	.Ltmp56-.Lfunc_begin0
	.quad	.Lfunc_end1-.Lfunc_begin0
	.short	1
	.byte	95
	.quad	0
	.quad	0
.Ldebug_loc8:
	.quad	.Ltmp19-.Lfunc_begin0
	.quad	.Ltmp22-.Lfunc_begin0
	.short	3
	.byte	17
	.byte	0
	.byte	159
	.quad	.Ltmp22-.Lfunc_begin0
	.quad	.Ltmp26-.Lfunc_begin0
	.short	1
	.byte	84
	.quad	0
	.quad	0
.Ldebug_loc9:
	.quad	.Ltmp45-.Lfunc_begin0
	.quad	.Ltmp48-.Lfunc_begin0
	.short	1
	.byte	98
	.quad	0
	.quad	0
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
	.byte	5
	.byte	0
	.byte	2
	.byte	24
	.byte	49
	.byte	19
	.byte	0
	.byte	0
	.byte	17
	.byte	5
	.byte	0
	.byte	28
	.byte	15
	.byte	49
	.byte	19
	.byte	0
	.byte	0
	.byte	18
	.byte	11
	.byte	1
	.byte	17
	.byte	1
	.byte	18
	.byte	6
	.byte	0
	.byte	0
	.byte	19
	.ascii	"\211\202\001"
	.byte	0
	.byte	49
	.byte	19
	.byte	17
	.byte	1
	.byte	0
	.byte	0
	.byte	20
	.byte	1
	.byte	1
	.ascii	"\207B"
	.byte	25
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	21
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
	.byte	22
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
	.byte	23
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
	.byte	24
	.byte	5
	.byte	0
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	25
	.byte	15
	.byte	0
	.byte	0
	.byte	0
	.byte	26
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
	.byte	27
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
	.byte	28
	.byte	15
	.byte	0
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	29
	.byte	38
	.byte	0
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	30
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
	.byte	31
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
	.byte	32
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
	.byte	33
	.byte	53
	.byte	0
	.byte	73
	.byte	19
	.byte	0
	.byte	0
	.byte	0
	.section	.debug_info,"",@progbits
.Lcu_begin0:
	.long	.Ldebug_info_end0-.Ldebug_info_start0
.Ldebug_info_start0:
	.short	4
	.long	.debug_abbrev
	.byte	8
	.byte	1
	.long	.Linfo_string0
	.short	29
	.long	.Linfo_string1
	.long	.Lline_table_start0
	.long	.Linfo_string2
	.quad	.Lfunc_begin0
	.long	.Lfunc_end1-.Lfunc_begin0
	.byte	2
	.long	59
	.byte	1
	.byte	21
	.byte	9
	.byte	3
	.quad	.L.str
	.byte	3
	.long	71
	.byte	4
	.long	78
	.byte	5
	.byte	0
	.byte	5
	.long	.Linfo_string3
	.byte	6
	.byte	1
	.byte	6
	.long	.Linfo_string4
	.byte	8
	.byte	7
	.byte	2
	.long	102
	.byte	1
	.byte	21
	.byte	9
	.byte	3
	.quad	.L.str.1
	.byte	3
	.long	71
	.byte	4
	.long	78
	.byte	8
	.byte	0
	.byte	7
	.quad	.Lfunc_begin1
	.long	.Lfunc_end1-.Lfunc_begin1
	.byte	1
	.byte	86

	.long	.Linfo_string21
	.byte	1
	.byte	20


	.byte	8
	.long	440
	.long	.Linfo_string5
	.byte	1
	.byte	36
	.byte	9
	.long	.Ldebug_loc0
	.long	.Linfo_string30
	.byte	1
	.byte	20
	.long	791
	.byte	9
	.long	.Ldebug_loc1
	.long	.Linfo_string31
	.byte	1
	.byte	20
	.long	534
	.byte	9
	.long	.Ldebug_loc2
	.long	.Linfo_string32
	.byte	1
	.byte	20
	.long	829
	.byte	10
	.long	.Ldebug_loc5
	.long	.Linfo_string34
	.byte	1
	.byte	21
	.long	598
	.byte	10
	.long	.Ldebug_loc6
	.long	.Linfo_string22
	.byte	1
	.byte	22
	.long	729
	.byte	10
	.long	.Ldebug_loc7
	.long	.Linfo_string35
	.byte	1
	.byte	25
	.long	836
	.byte	10
	.long	.Ldebug_loc9
	.long	.Linfo_string37
	.byte	1
	.byte	38
	.long	428
	.byte	11
	.long	.Linfo_string39
	.byte	1
	.byte	37
	.long	135
	.byte	12
	.long	.Linfo_string40
	.byte	1
	.byte	22
	.long	734

	.byte	13
	.long	552
	.quad	.Ltmp4
	.long	.Ltmp12-.Ltmp4
	.byte	1
	.byte	21
	.byte	28
	.byte	14
	.long	.Ldebug_loc3
	.long	564
	.byte	14
	.long	.Ldebug_loc4
	.long	575
	.byte	15
	.byte	3
	.byte	145
	.ascii	"\250\177"
	.long	586
	.byte	13
	.long	659
	.quad	.Ltmp9
	.long	.Ltmp12-.Ltmp9
	.byte	3
	.byte	70
	.byte	12
	.byte	16
	.byte	4
	.byte	145
	.ascii	"\250\177"
	.byte	159
	.long	671
	.byte	17
	.byte	1
	.long	682
	.byte	0
	.byte	0
	.byte	13
	.long	704
	.quad	.Ltmp15
	.long	.Ltmp17-.Ltmp15
	.byte	1
	.byte	23
	.byte	5
	.byte	16
	.byte	1
	.byte	92
	.long	712
	.byte	0
	.byte	18
	.quad	.Ltmp19
	.long	.Ltmp26-.Ltmp19
	.byte	10
	.long	.Ldebug_loc8
	.long	.Linfo_string36
	.byte	1
	.byte	27
	.long	791
	.byte	0
	.byte	19
	.long	452
	.quad	.Ltmp14
	.byte	8
	.long	846
	.long	.Linfo_string38
	.byte	1
	.byte	35
	.byte	0
	.byte	20

	.long	71
	.byte	4
	.long	78
	.byte	1
	.byte	0
	.byte	21
	.quad	.Lfunc_begin0
	.long	.Lfunc_end0-.Lfunc_begin0
	.byte	1
	.byte	86

	.long	.Linfo_string20
	.byte	1
	.byte	14

	.long	533

	.byte	22
	.byte	2
	.byte	145
	.byte	120
	.long	.Linfo_string22
	.byte	1
	.byte	15
	.long	724
	.byte	12
	.long	.Linfo_string29
	.byte	1
	.byte	15
	.long	734

	.byte	19
	.long	516
	.quad	.Ltmp1
	.byte	0
	.byte	23
	.long	.Linfo_string6
	.byte	1
	.byte	5

	.long	533


	.byte	24
	.long	534
	.byte	0
	.byte	25
	.byte	8
	.long	545
	.long	.Linfo_string8
	.byte	2
	.byte	18
	.byte	5
	.long	.Linfo_string7
	.byte	7
	.byte	8
	.byte	26
	.long	.Linfo_string9
	.byte	3
	.byte	66

	.long	598
	.byte	1
	.byte	27
	.long	.Linfo_string12
	.byte	3
	.byte	66
	.long	616
	.byte	27
	.long	.Linfo_string13
	.byte	3
	.byte	66
	.long	616
	.byte	11
	.long	.Linfo_string14
	.byte	3
	.byte	67
	.long	626
	.byte	0
	.byte	8
	.long	609
	.long	.Linfo_string11
	.byte	3
	.byte	15
	.byte	5
	.long	.Linfo_string10
	.byte	7
	.byte	4
	.byte	28
	.long	621
	.byte	29
	.long	71
	.byte	30
	.long	.Linfo_string15
	.byte	16
	.byte	4
	.byte	5
	.byte	31
	.long	.Linfo_string12
	.long	616
	.byte	4
	.byte	6
	.byte	0
	.byte	31
	.long	.Linfo_string13
	.long	616
	.byte	4
	.byte	7
	.byte	8
	.byte	0
	.byte	26
	.long	.Linfo_string16
	.byte	3
	.byte	59

	.long	598
	.byte	1
	.byte	27
	.long	.Linfo_string17
	.byte	3
	.byte	59
	.long	694
	.byte	27
	.long	.Linfo_string18
	.byte	3
	.byte	60
	.long	534
	.byte	0
	.byte	28
	.long	699
	.byte	29
	.long	626
	.byte	32
	.long	.Linfo_string19
	.byte	3
	.byte	78

	.byte	1
	.byte	27
	.long	.Linfo_string17
	.byte	3
	.byte	78
	.long	598
	.byte	0
	.byte	33
	.long	729
	.byte	28
	.long	734
	.byte	30
	.long	.Linfo_string22
	.byte	48
	.byte	1
	.byte	7
	.byte	31
	.long	.Linfo_string23
	.long	791
	.byte	1
	.byte	8
	.byte	0
	.byte	31
	.long	.Linfo_string25
	.long	798
	.byte	1
	.byte	9
	.byte	8
	.byte	31
	.long	.Linfo_string27
	.long	805
	.byte	1
	.byte	10
	.byte	12
	.byte	31
	.long	.Linfo_string28
	.long	817
	.byte	1
	.byte	11
	.byte	32
	.byte	0
	.byte	5
	.long	.Linfo_string24
	.byte	5
	.byte	8
	.byte	5
	.long	.Linfo_string26
	.byte	5
	.byte	4
	.byte	3
	.long	71
	.byte	4
	.long	78
	.byte	20
	.byte	0
	.byte	3
	.long	798
	.byte	4
	.long	78
	.byte	4
	.byte	0
	.byte	5
	.long	.Linfo_string33
	.byte	8
	.byte	1
	.byte	28
	.long	841
	.byte	33
	.long	734
	.byte	20

	.long	798
	.byte	4
	.long	78
	.byte	4
	.byte	0
	.byte	0
.Ldebug_info_end0:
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
	.asciz	"memprof_set_label"
.Linfo_string10:
	.asciz	"unsigned int"
.Linfo_string11:
	.asciz	"memprof_labels"
.Linfo_string12:
	.asciz	"key"
.Linfo_string13:
	.asciz	"value"
.Linfo_string14:
	.asciz	"label"
.Linfo_string15:
	.asciz	"memprof_label"
.Linfo_string16:
	.asciz	"memprof_set_labels"
.Linfo_string17:
	.asciz	"labels"
.Linfo_string18:
	.asciz	"count"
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
