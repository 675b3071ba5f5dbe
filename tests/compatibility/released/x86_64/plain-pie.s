	.file	"counted.c"
	.text
	.globl	open_account
	.p2align	4
	.type	open_account,@function
open_account:
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	subq	$16, %rsp
	movl	$48, %edi
	callq	malloc@PLT
	movq	%rax, -8(%rbp)
	movq	-8(%rbp), %rax
	addq	$16, %rsp
	popq	%rbp
	.cfi_def_cfa %rsp, 8
	retq
.Lfunc_end0:
	.size	open_account, .Lfunc_end0-open_account
	.cfi_endproc

	.globl	use_account
	.p2align	4
	.type	use_account,@function
use_account:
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
	subq	$40, %rsp
	.cfi_offset %rbx, -56
	.cfi_offset %r12, -48
	.cfi_offset %r13, -40
	.cfi_offset %r14, -32
	.cfi_offset %r15, -24
	movl	%edx, %r15d
	movq	%rsi, -56(%rbp)
	movq	%rdi, %rbx
	leaq	.L.str(%rip), %rax
	movq	%rax, -72(%rbp)
	leaq	.L.str.1(%rip), %rax
	movq	%rax, -64(%rbp)
	cmpq	$0, __memprof_change_labels_v1@GOTPCREL(%rip)
	je	.LBB1_1
	leaq	-72(%rbp), %rdi
	movl	$1, %esi
	callq	__memprof_change_labels_v1@PLT
	movl	%eax, %r13d
	jmp	.LBB1_3
.LBB1_1:
	xorl	%r13d, %r13d
.LBB1_3:
	callq	open_account
	movq	%rax, %r14
	cmpq	$0, __memprof_replace_labels_v1@GOTPCREL(%rip)
	je	.LBB1_5
	movl	%r13d, %edi
	callq	__memprof_replace_labels_v1@PLT
.LBB1_5:
	movq	__memprof_shadow_memory_dynamic_address(%rip), %r12
	movq	%r14, %rax
	shrq	$6, %rax
	incq	(%r12,%rax,8)
	movq	$0, (%r14)
	testq	%rbx, %rbx
	jle	.LBB1_8
	xorl	%ecx, %ecx
	leaq	8(%r14), %rdx
	shrq	$6, %rdx
	.p2align	4
.LBB1_7:
	incq	(%r12,%rax,8)
	movq	(%r14), %rsi
	addq	%rcx, %rsi
	incq	(%r12,%rax,8)
	movq	%rsi, (%r14)
	incq	(%r12,%rdx,8)
	movl	$1, 8(%r14)
	incq	%rcx
	cmpq	%rcx, %rbx
	jne	.LBB1_7
.LBB1_8:
	leaq	32(%r14), %rdi
	leaq	12(%r14), %r13
	movq	%rdi, -48(%rbp)
	movq	%r13, %rsi
	movq	-56(%rbp), %rbx
	movq	%rbx, %rdx
	callq	__memprof_memcpy@PLT
	leaq	13(%r14), %rdi
	movq	%r13, %rsi
	movq	%rbx, %rdx
	callq	__memprof_memmove@PLT
	movq	%r13, %rdi
	movl	$1, %esi
	movq	%rbx, %rdx
	callq	__memprof_memset@PLT
	movl	%r15d, %eax
	andb	$1, %al
	movzbl	%al, %eax
	movl	%r15d, %ecx
	shrb	%cl
	andb	$1, %cl
	movzbl	%cl, %ecx
	shll	$16, %ecx
	orl	%eax, %ecx
	movd	%ecx, %xmm0
	movl	%r15d, %eax
	shrb	$2, %al
	andb	$1, %al
	movzbl	%al, %eax
	pinsrw	$2, %eax, %xmm0
	shrb	$3, %r15b
	andb	$1, %r15b
	movzbl	%r15b, %eax
	pinsrw	$3, %eax, %xmm0
	punpcklwd	%xmm0, %xmm0
	pslld	$31, %xmm0
	movmskps	%xmm0, %eax
	leal	(,%rax,4), %ecx
	movabsq	$4841987667533046032, %rdx
	movq	%rdx, %rsi
	shrq	%cl, %rsi
	andl	$7, %esi
	je	.LBB1_10
	leal	16(%rax), %edi
	movzbl	%dil, %edi
	rep		bsfl	%edi, %edi
	leaq	(%r14,%rdi,4), %rdi
	addq	$32, %rdi
	shrq	$6, %rdi
	addq	%rsi, (%r12,%rdi,8)
.LBB1_10:
	testb	$1, %al
	movq	-48(%rbp), %rsi
	jne	.LBB1_11
	testb	$2, %al
	jne	.LBB1_13
.LBB1_14:
	testb	$4, %al
	jne	.LBB1_15
.LBB1_16:
	testb	$8, %al
	je	.LBB1_18
.LBB1_17:
	movss	12(%rsi), %xmm1
	shufps	$228, %xmm0, %xmm1
	shufps	$36, %xmm1, %xmm0
.LBB1_18:
	pcmpeqd	%xmm1, %xmm1
	shrq	%cl, %rdx
	andl	$7, %edx
	je	.LBB1_20
	leal	16(%rax), %ecx
	movzbl	%cl, %ecx
	rep		bsfl	%ecx, %ecx
	leaq	(%rsi,%rcx,4), %rcx
	shrq	$6, %rcx
	addq	%rdx, (%r12,%rcx,8)
.LBB1_20:
	psubd	%xmm1, %xmm0
	testb	$1, %al
	jne	.LBB1_21
	testb	$2, %al
	jne	.LBB1_23
.LBB1_24:
	testb	$4, %al
	jne	.LBB1_25
.LBB1_26:
	testb	$8, %al
	je	.LBB1_28
.LBB1_27:
	pshufd	$255, %xmm0, %xmm0
	movd	%xmm0, 12(%rsi)
.LBB1_28:
	addq	$40, %rsp
	popq	%rbx
	popq	%r12
	popq	%r13
	popq	%r14
	popq	%r15
	popq	%rbp
	.cfi_def_cfa %rsp, 8
	retq
.LBB1_11:
	.cfi_def_cfa %rbp, 16
	movss	(%rsi), %xmm0
	testb	$2, %al
	je	.LBB1_14
.LBB1_13:
	movss	4(%rsi), %xmm1
	movlhps	%xmm0, %xmm1
	shufps	$226, %xmm0, %xmm1
	movaps	%xmm1, %xmm0
	testb	$4, %al
	je	.LBB1_16
.LBB1_15:
	movss	8(%rsi), %xmm1
	shufps	$48, %xmm0, %xmm1
	shufps	$132, %xmm1, %xmm0
	testb	$8, %al
	jne	.LBB1_17
	jmp	.LBB1_18
.LBB1_21:
	movd	%xmm0, (%rsi)
	testb	$2, %al
	je	.LBB1_24
.LBB1_23:
	pshufd	$85, %xmm0, %xmm1
	movd	%xmm1, 4(%rsi)
	testb	$4, %al
	je	.LBB1_26
.LBB1_25:
	pshufd	$238, %xmm0, %xmm1
	movd	%xmm1, 8(%rsi)
	testb	$8, %al
	jne	.LBB1_27
	jmp	.LBB1_28
.Lfunc_end1:
	.size	use_account, .Lfunc_end1-use_account
	.cfi_endproc

	.p2align	4
	.type	memprof.register_module,@function
memprof.register_module:
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	movq	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	movl	$1, %edi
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
	.type	__memprof_profile_filename,@object
	.section	.rodata,"a",@progbits
	.weak	__memprof_profile_filename
	.p2align	4, 0x0
__memprof_profile_filename:
	.asciz	"profiles/memprof.profraw"
	.size	__memprof_profile_filename, 25

	.weak	__memprof_change_labels_v1
	.weak	__memprof_replace_labels_v1
	.section	".note.GNU-stack","",@progbits
