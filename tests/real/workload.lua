-- Keeps texts that are never read again, beside small tables that are updated all the time.
local texts, counters = {}, {}
for i = 1, 20000 do
    texts[i] = string.rep("x", 500)
    counters[i] = {count = 0}
end
for _ = 1, 200 do
    for _, counter in ipairs(counters) do
        counter.count = counter.count + 1
    end
end
local lpeg = require "lpeg"
print(#texts, counters[1].count, lpeg.match(lpeg.P "x" ^ 1, texts[1]))
