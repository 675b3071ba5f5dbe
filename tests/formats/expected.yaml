---
HeapProfileRecords:
  - GUID: "_ZL7inlinedILi4096EEPcv"
    AllocSites:
      - Callstack:
          - { Function: "_ZL7inlinedILi4096EEPcv", LineOffset: 1, Column: 12, IsInlineFrame: true }
          - { Function: "_Z4coldv", LineOffset: 1, Column: 11, IsInlineFrame: false }
          - { Function: "main", LineOffset: 1, Column: 5, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 4096, TotalLifetime: 0, TotalLifetimeAccessDensity: 0 }
  - GUID: "_Z4coldv"
    AllocSites:
      - Callstack:
          - { Function: "_ZL7inlinedILi4096EEPcv", LineOffset: 1, Column: 12, IsInlineFrame: true }
          - { Function: "_Z4coldv", LineOffset: 1, Column: 11, IsInlineFrame: false }
          - { Function: "main", LineOffset: 1, Column: 5, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 4096, TotalLifetime: 0, TotalLifetimeAccessDensity: 0 }
    CallSites:
      - Frames:
          - { Function: "_ZL7inlinedILi4096EEPcv", LineOffset: 1, Column: 12, IsInlineFrame: true }
          - { Function: "_Z4coldv", LineOffset: 1, Column: 11, IsInlineFrame: false }
  - GUID: "main"
    CallSites:
      - Frames:
          - { Function: "main", LineOffset: 1, Column: 5, IsInlineFrame: false }
      - Frames:
          - { Function: "main", LineOffset: 3, Column: 9, IsInlineFrame: false }
  - GUID: "_Z3hotm"
    AllocSites:
      - Callstack:
          - { Function: "_Z3hotm", LineOffset: 1, Column: 27, IsInlineFrame: false }
          - { Function: "main", LineOffset: 3, Column: 9, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 3, TotalSize: 112, TotalLifetime: 0, TotalLifetimeAccessDensity: 546875000 }
...
