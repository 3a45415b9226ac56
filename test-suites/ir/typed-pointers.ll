; RUN: opt -S %s | FileCheck %s --check-prefix=UPGRADED
; RUN: clspv-opt %s | FileCheck %s --check-prefix=KEPT

@table = addrspace(2) constant [2 x i32] [i32 1, i32 2]

define <2 x i32> @f(i32 addrspace(1)* nocapture %out, void (i8*)* %callback) argmemonly {
  %v = load i32, i32 addrspace(2)* bitcast ([2 x i32] addrspace(2)* @table to i32 addrspace(2)*)
  store i32 %v, i32 addrspace(1)* %out, align 4
  call void %callback(i8* null)
  ret <2 x i32> <i32 1, i32 1>
}

; UPGRADED:      ; Function Attrs: memory(argmem: readwrite)
; UPGRADED-NEXT: define <2 x i32> @f(ptr addrspace(1) captures(none) %out, ptr %callback)
; UPGRADED-NEXT:   %v = load i32, ptr addrspace(2) @table, align 4
; UPGRADED-NEXT:   store i32 %v, ptr addrspace(1) %out, align 4
; UPGRADED-NEXT:   call void %callback(ptr null)
; UPGRADED-NEXT:   ret <2 x i32> splat (i32 1)

; KEPT:      ; Function Attrs: argmemonly
; KEPT-NEXT: define <2 x i32> @f(i32 addrspace(1)* nocapture %out, void (i8*)* %callback)
; KEPT-NEXT:   %v = load i32, i32 addrspace(2)* bitcast ([2 x i32] addrspace(2)* @table to i32 addrspace(2)*){{$}}
; KEPT-NEXT:   store i32 %v, i32 addrspace(1)* %out, align 4
; KEPT-NEXT:   call void %callback(i8* null)
; KEPT-NEXT:   ret <2 x i32> <i32 1, i32 1>

; The type of `byval` and of an indirect operand is the pointee.
define void @implied(i8* sret %result, { i64 }* byval align 8 %copy) {
  call void asm "", "=*m"(i8* %result)
  ret void
}

; UPGRADED:      define void @implied(ptr sret(i8) %result, ptr byval({ i64 }) align 8 %copy)
; UPGRADED-NEXT:   call void asm "", "=*m"(ptr elementtype(i8) %result)
; KEPT:          define void @implied(i8* sret %result, { i64 }* byval align 8 %copy)
; KEPT-NEXT:       call void asm "", "=*m"(i8* %result)
