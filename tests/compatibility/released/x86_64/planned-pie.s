	.file	"planned.c"
	.text
	.globl	place_blocks
	.p2align	4
	.type	place_blocks,@function
place_blocks:
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	pushq	%r14
	.cfi_def_cfa_offset 24
	pushq	%rbx
	.cfi_def_cfa_offset 32
	.cfi_offset %rbx, -32
	.cfi_offset %r14, -24
	.cfi_offset %rbp, -16
	movl	%esi, %ebx
	movq	%rdi, %r14
	movzbl	%fs:__memprof_layout_hint_v1@TPOFF, %ebp
	movb	$2, %fs:__memprof_layout_hint_v1@TPOFF
	movl	$100, %edi
	callq	wrapper
	movb	%bpl, %fs:__memprof_layout_hint_v1@TPOFF
	movq	%rax, (%r14)
	movzbl	%fs:__memprof_layout_hint_v1@TPOFF, %ebp
	movb	$1, %fs:__memprof_layout_hint_v1@TPOFF
	movl	$200, %edi
	callq	wrapper
	movb	%bpl, %fs:__memprof_layout_hint_v1@TPOFF
	movq	%rax, 8(%r14)
	movl	$300, %edi
	callq	wrapper
	movq	%rax, 16(%r14)
	cmpq	$0, __memprof_advise_cold_v1@GOTPCREL(%rip)
	je	.LBB0_1
	movl	%ebx, %edi
	popq	%rbx
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	jmp	__memprof_advise_cold_v1@PLT
.LBB0_1:
	.cfi_def_cfa_offset 32
	xorl	%eax, %eax
	popq	%rbx
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end0:
	.size	place_blocks, .Lfunc_end0-place_blocks
	.cfi_endproc

	.p2align	4
	.type	wrapper,@function
wrapper:
	.cfi_startproc
	pushq	%rax
	.cfi_def_cfa_offset 16
	callq	malloc@PLT
	movq	%rax, (%rsp)
	movq	(%rsp), %rax
	popq	%rcx
	.cfi_def_cfa_offset 8
	retq
.Lfunc_end1:
	.size	wrapper, .Lfunc_end1-wrapper
	.cfi_endproc

	.type	__memprof_layout_hint_v1,@object
	.section	.tbss,"awT",@nobits
	.weak	__memprof_layout_hint_v1
__memprof_layout_hint_v1:
	.byte	0
	.size	__memprof_layout_hint_v1, 1

	.weak	__memprof_advise_cold_v1
	.section	".note.GNU-stack","",@progbits
