import t from "tap";
import { runGcn } from "./gcn/run.ts";

/** Runs a kernel of one argument, whose address is in s[0:1] and whose lane offset is in v1. */
function wordsAfter(body: string) {
  const bytes = Buffer.from(Uint32Array.from({ length: 64 }, (_, lane) => lane).buffer);
  const assembly = `
kernel:
  s_load_dwordx2 s[0:1], s[0:1], 0x0
  v_lshlrev_b32 v1, 2, v0
  s_waitcnt lgkmcnt(0)
  ${body}
  s_endpgm
.amdhsa_kernel kernel
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 4
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.kernels:
  - .name: kernel
    .args: [{ .offset: 0, .size: 8, .value_kind: global_buffer }]
    .kernarg_segment_size: 8
    .private_segment_fixed_size: 0
.end_amdgpu_metadata
`;
  runGcn(assembly, { grid: 1, block: 64, args: [{ kind: "buffer", bytes }] });
  return [0, 1, 2, 63].map((lane) => bytes.readUInt32LE(4 * lane));
}

const twoLoads = `global_load_dword v2, v1, s[0:1]
  global_load_dword v3, v1, s[0:1]`;

t.test("only the lanes in the exec mask act", async (t) => {
  const body = `${twoLoads}
    s_waitcnt vmcnt(1)
    v_cmp_ne_u32 vcc, 1, v2
    s_and_saveexec_b64 s[2:3], vcc
    v_add_u32 v2, 100, v2
    global_store_dword v1, v2, s[0:1]`;
  t.strictSame(wordsAfter(body), [100, 1, 102, 163]);
});

const faults = {
  "v3 is read before its load was waited for": `${twoLoads}\n s_waitcnt vmcnt(1)\n v_mov_b32 v0, v3`,
  "v2 is overwritten before its load was waited for": `${twoLoads}\n v_mov_b32 v2, 0`,
  "s2 is read before its load was waited for": `s_load_dword s2, s[0:1], 0x0
    s_load_dword s3, s[0:1], 0x4
    s_waitcnt lgkmcnt(1)
    s_mov_b32 s4, s2`,
  "hazard: s2 needs 4 wait states, and has 3":
    "v_readfirstlane_b32 s2, v0\n s_nop 2\n v_readlane_b32 s3, v0, s2",
  "v4 is beyond the registers that the kernel declares": "v_mov_b32 v4, 0",
  "outside the 256 of global memory": "global_store_dword v1, v0, s[0:1] offset:4",
};

for (const [message, body] of Object.entries(faults)) {
  t.test(message, async (t) => t.throws(() => wordsAfter(body), new RegExp(message)));
}
