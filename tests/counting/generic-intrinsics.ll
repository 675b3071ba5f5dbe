; The intrinsics that belong to no one processor. Each block is known by its size. Not every
; processor can run them, so they are taken out of the instrumented code, and the counting is left.
; RUN: opt -load-pass-plugin="$build/lib/memprof/memprof-plugin.so" -passes=memprof-count -S "$source" -o full.ll
; RUN: sed -E '/call.*@llvm.(masked|vp|experimental.v|matrix|memcpy)/d' full.ll >app.ll
; RUN: memprof-clang -fmemprof-runtime -Wno-override-module app.ll -o app
; RUN: run_quietly ./app && read_profiles memprof.profraw.*
; RUN: block() { says profile.table "	accesses=$2	.*	bytes=$1	"; }
; RUN: block 101 2
; RUN: block 102 4
; RUN: block 103 5
; RUN: block 104 3
; RUN: block 105 2
; RUN: block 106 3
; RUN: block 107 6
declare ptr @malloc(i64)

define i32 @main(i32 %one) uwtable {
  %first = call ptr @malloc(i64 101)
  %second = call ptr @malloc(i64 102)
  %wild = insertelement <4 x ptr> poison, ptr inttoptr (i64 -4096 to ptr), i32 0
  %two = insertelement <4 x ptr> %wild, ptr %first, i32 1
  %three = insertelement <4 x ptr> %two, ptr %second, i32 2
  %pointers = insertelement <4 x ptr> %three, ptr %second, i32 3
  %bit = trunc i32 %one to i4
  %bits = xor i4 %bit, -1
  %mask = bitcast i4 %bits to <4 x i1> ; all lanes but the first
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> zeroinitializer, <4 x ptr> %pointers, i32 4, <4 x i1> %mask)
  call void @llvm.experimental.vector.histogram.add.v4p0.i32(<4 x ptr> %pointers, i32 1, <4 x i1> %mask)

  ; The length turns lanes off too.
  %predicated = call ptr @malloc(i64 103)
  call <4 x i32> @llvm.vp.load.v4i32.p0(ptr %predicated, <4 x i1> %mask, i32 3)
  call void @llvm.vp.store.v4i32.p0(<4 x i32> zeroinitializer, ptr %predicated, <4 x i1> %mask, i32 4)

  ; Lane 0 lies past the end, and the stride leads back.
  %strided = call ptr @malloc(i64 104)
  %past = getelementptr i8, ptr %strided, i64 130
  call <4 x i32> @llvm.experimental.vp.strided.load.v4i32.p0.i32(ptr %past, i32 -40, <4 x i1> %mask, i32 4)

  %matrix = call ptr @malloc(i64 105)
  call <6 x i32> @llvm.matrix.column.major.load.v6i32.i64(ptr %matrix, i64 20, i1 false, i32 3, i32 2)

  %compressed = call ptr @malloc(i64 106)
  call void @llvm.masked.compressstore.v4i32(<4 x i32> zeroinitializer, ptr %compressed, <4 x i1> %mask)

  %elements = call ptr @malloc(i64 107)
  %target = getelementptr i8, ptr %elements, i64 64
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %target, ptr align 4 %elements, i64 12, i32 4)
  ret i32 0
}
