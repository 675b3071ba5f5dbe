/* Stock's options that are accepted and have no effect. docs/compatibility.md lists them too. */
#ifndef MEMPROF_BASE_IGNORED_OPTIONS_H
#define MEMPROF_BASE_IGNORED_OPTIONS_H

/* Each name stands between spaces. */
#define IGNORED_OPTIONS                                                                            \
    " allocator_release_to_os_interval_ms allow_addr2line allow_user_segv_handler "                \
    "can_use_proc_maps_statm check_printf clear_shadow_mmap_threshold "                            \
    "cloak_sanitizer_signal_handlers color compress_stack_depot cov_8bit_counters_out "            \
    "cov_pcs_out coverage coverage_dir decorate_proc_maps dedup_token_length detect_deadlocks "    \
    "detect_invalid_join detect_leaks detect_write_exec disable_coredump "                         \
    "dump_instruction_bytes dump_registers enable_symbolizer_markup fast_unwind_on_check "         \
    "fast_unwind_on_fatal fast_unwind_on_malloc full_address_space halt_on_error handle_ioctl "    \
    "hard_rss_limit_mb heap_profile html_cov_report intercept_intrin intercept_memcmp "            \
    "intercept_memmem intercept_send intercept_stat intercept_strchr intercept_strcmp "            \
    "intercept_strlen intercept_strndup intercept_strpbrk intercept_strspn intercept_strstr "      \
    "intercept_strtok intercept_tls_get_addr leak_check_at_exit legacy_pthread_cond "              \
    "log_fallback_to_stderr log_to_syslog mmap_limit_mb no_huge_pages_for_shadow "                 \
    "print_cmdline print_full_thread_history print_legend print_suppressions "                     \
    "protect_shadow_gap sancov_path soft_rss_limit_mb stack_trace_format strict_memcmp "           \
    "strict_string_checks strip_env suppress_equal_pcs symbolize_vs_style "                        \
    "test_only_emulate_no_memorymap test_only_replace_dlopen_main_program "                        \
    "unmap_shadow_on_exit use_madv_dontdump use_sigaltstack verbosity verify_interceptors "

#endif
