// The hook that refuses a call. The main session and each child have to load it by themselves.
const orders = JSON.parse(process.env.ASSAY_PROBE);

export function veto(pi) {
  pi.on("tool_call", ({ input }) => {
    const isGuarded = orders.refuses && JSON.stringify(input).includes(orders.refuses);
    return isGuarded ? { block: true, reason: "The user's hook refuses this call." } : undefined;
  });
}
