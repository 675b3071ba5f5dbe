	.file	"planned.c"
	.text
	.globl	place_blocks
	.p2align	4
	.type	place_blocks,@function
place_blocks:
	.cfi_startproc
	pushq	%rbp
	.cfi_def_cfa_offset 16
	pushq	%r15
	.cfi_def_cfa_offset 24
	pushq	%r14
	.cfi_def_cfa_offset 32
	pushq	%rbx
	.cfi_def_cfa_offset 40
	pushq	%rax
	.cfi_def_cfa_offset 48
	.cfi_offset %rbx, -40
	.cfi_offset %r14, -32
	.cfi_offset %r15, -24
	.cfi_offset %rbp, -16
	movl	%esi, %ebx
	movq	%rdi, %r14
	cmpq	$0, __memprof_layout_swap_hint_v1@GOTPCREL(%rip)
	je	.LBB0_1
	movl	$2, %edi
	callq	*__memprof_layout_swap_hint_v1@GOTPCREL(%rip)
	movl	%eax, %ebp
	jmp	.LBB0_3
.LBB0_1:
	xorl	%ebp, %ebp
.LBB0_3:
	movl	$100, %edi
	callq	wrapper
	movq	%rax, %r15
	cmpq	$0, __memprof_layout_swap_hint_v1@GOTPCREL(%rip)
	je	.LBB0_5
	movzbl	%bpl, %edi
	callq	*__memprof_layout_swap_hint_v1@GOTPCREL(%rip)
.LBB0_5:
	movq	%r15, (%r14)
	cmpq	$0, __memprof_layout_swap_hint_v1@GOTPCREL(%rip)
	je	.LBB0_6
	movl	$1, %edi
	callq	*__memprof_layout_swap_hint_v1@GOTPCREL(%rip)
	movl	%eax, %ebp
	jmp	.LBB0_8
.LBB0_6:
	xorl	%ebp, %ebp
.LBB0_8:
	movl	$200, %edi
	callq	wrapper
	movq	%rax, %r15
	cmpq	$0, __memprof_layout_swap_hint_v1@GOTPCREL(%rip)
	je	.LBB0_10
	movzbl	%bpl, %edi
	callq	*__memprof_layout_swap_hint_v1@GOTPCREL(%rip)
.LBB0_10:
	movq	%r15, 8(%r14)
	movl	$300, %edi
	callq	wrapper
	movq	%rax, 16(%r14)
	cmpq	$0, __memprof_advise_cold_v1@GOTPCREL(%rip)
	je	.LBB0_11
	movl	%ebx, %edi
	addq	$8, %rsp
	.cfi_def_cfa_offset 40
	popq	%rbx
	.cfi_def_cfa_offset 32
	popq	%r14
	.cfi_def_cfa_offset 24
	popq	%r15
	.cfi_def_cfa_offset 16
	popq	%rbp
	.cfi_def_cfa_offset 8
	jmp	__memprof_advise_cold_v1@PLT
.LBB0_11:
	.cfi_def_cfa_offset 48
	xorl	%eax, %eax
	addq	$8, %rsp
	.cfi_def_cfa_offset 40
	popq	%rbx
	.cfi_def_cfa_offset 32
	popq	%r14
	.cfi_def_cfa_offset 24
	popq	%r15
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

	.weak	__memprof_advise_cold_v1
	.weak	__memprof_layout_swap_hint_v1
	.section	".note.GNU-stack","",@progbits
