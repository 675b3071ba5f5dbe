; A masked access counts one for each active lane, at a lane that is active. Here the first two
; lanes lie before the block, in its neighbour.
; RUN: memprof-clang -fmemprof-runtime -Wno-override-module "$source" -o app && run_quietly ./app
; RUN: expect_sizes() { grep -q "	accesses=$2	.*	bytes=$1	" profile.table; }
; RUN: read_profiles memprof.profraw.* && expect_sizes 63 0
; RUN: expect_sizes 64 5
declare ptr @malloc(i64)
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, i32, <4 x i1>, <4 x i32>)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, i32, <4 x i1>)

define void @load_and_store(ptr %address, i4 %bits) noinline {
  %mask = bitcast i4 %bits to <4 x i1>
  %value = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %address, i32 1, <4 x i1> %mask, <4 x i32> zeroinitializer)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %value, ptr %address, i32 1, <4 x i1> %mask)
  ret void
}

define i32 @main() uwtable {
  %neighbour = call ptr @malloc(i64 63)
  %block = call ptr @malloc(i64 64)
  %before = getelementptr i32, ptr %block, i64 -2
  call void @load_and_store(ptr %before, i4 12)
  call void @load_and_store(ptr inttoptr (i64 -4096 to ptr), i4 0)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> zeroinitializer, ptr %before, i32 1, <4 x i1> <i1 0, i1 0, i1 0, i1 1>)
  ret i32 0
}
