/* Gathers the runtime's code in one range, so that its frames can be left out of stacks. */
SECTIONS
{
  .text 0 : {
    HIDDEN(runtime_code_start = .);
    *(.text .text.*)
    HIDDEN(runtime_code_end = .);
  }
}
