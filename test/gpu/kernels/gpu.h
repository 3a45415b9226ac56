// What the kernels need of a GPU, for NVPTX and AMDGPU, with no SDK. BLOCK and GRID come from the launch line.
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;

#define VECTOR(type, lanes) type __attribute__((ext_vector_type(lanes)))
#define SHARED static __attribute__((address_space(3), loader_uninitialized))
#define CONSTANT static const __attribute__((address_space(4)))
#define DEVICE static __attribute__((noinline))
#define INLINE static inline __attribute__((always_inline))
#define atomic(operation, pointer, value) __atomic_fetch_##operation(pointer, value, __ATOMIC_RELAXED)

#ifdef __NVPTX__
#define KERNEL __attribute__((nvptx_kernel)) void kernel
#define THREAD ((u32)__nvvm_read_ptx_sreg_tid_x())
#define GROUP ((u32)__nvvm_read_ptx_sreg_ctaid_x())
#define barrier() __syncthreads()
#define exchange(value, mask) __nvvm_shfl_sync_bfly_i32(~0u, value, mask, 31)
#define ballot32(condition) __nvvm_vote_ballot_sync(~0u, condition)
#else
#define KERNEL __attribute__((amdgpu_kernel)) void kernel
#define THREAD __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define barrier()                                                                                            \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(),                      \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#define exchange(value, mask) __builtin_amdgcn_ds_bpermute(((THREAD & 63) ^ (mask)) * 4, value)
#define ballot32(condition) ((u32)(__builtin_amdgcn_ballot_w64(condition) >> (THREAD & 32)))
#endif

#define INDEX (GROUP * BLOCK + THREAD)
