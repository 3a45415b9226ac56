; RUN: sed 1d %s > %t && opt -S < %t | diff %t -
; ModuleID = '<stdin>'
source_filename = "<stdin>"

%0 = type { %pair }
%pair = type { i32, ptr }
%"odd name" = type <{ i8, [3 x i7] }>
%hidden = type opaque

@ints = global { i1, i7, i65, i256 } { i1 true, i7 -64, i65 18446744073709551615, i256 -57896044618658097711785492504343953926634992332820282019728792003956564819968 }
@decimal = global [5 x double] [double 1.000000e-01, double 0x3FE6666666666666, double -0.000000e+00, double 1.000000e+300, double 0x7FF8000000000123]
@formats = global { half, bfloat, float, x86_fp80, fp128, ppc_fp128 } { half 0xH3E00, bfloat 0xR7FC1, float 0x36A0000000000000, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000003C90000000000000 }
@text = constant [6 x i8] c"a\22\\\0A\FF\00"
@nested = global %0 { %pair { i32 poison, ptr @text } }
@packed = global %"odd name" <{ i8 undef, [3 x i7] [i7 1, i7 0, i7 -1] }>
@outside = external global %hidden
@long = external global [2305843009213693951 x i8]
@lanes = global { <4 x i8>, <2 x ptr>, <2 x float> } { <4 x i8> splat (i8 3), <2 x ptr> <ptr null, ptr @text>, <2 x float> zeroinitializer }
@image = external global target("spirv.Image", void, 1, 0)
@distance = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @ints to i64)) to i32)
@address = global ptr getelementptr inbounds nuw inrange(-2, 4) (i8, ptr @text, i64 2)
@cast = global ptr addrspace(3) addrspacecast (ptr @text to ptr addrspace(3))
@special = global [4 x ptr] [ptr blockaddress(@f, %target), ptr dso_local_equivalent @f, ptr no_cfi @f, ptr ptrauth (ptr @f, i32 2, i64 7)]

define <vscale x 2 x i64> @f() {
  br label %target

target:                                           ; preds = %0
  ret <vscale x 2 x i64> splat (i64 5)
}
