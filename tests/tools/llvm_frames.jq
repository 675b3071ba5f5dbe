# Turns llvm-symbolizer's JSON into what print_frames.c prints. Frames that come only from the
# symbol table are left out.
.Address + ([.Symbol[] | select(.Line != 0 or .StartLine != 0)
    | " | \(.FunctionName):\(.StartLine) \(.FileName):\(.Line):\(.Column)"] | add // "")
