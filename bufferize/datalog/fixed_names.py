"""The inputs and outputs of the first release, whose dumps have format 1. The lists never grow.

No user's rules can have declared one of these names. Any other may have been theirs first.
"""

_INPUTS = """
    block block_argument block_cycle block_successor block_terminator call call_operand call_result
    function function_argument function_return model_aliases model_allocates model_any_strides
    model_constant model_contributes model_delivers model_embeds model_exposes model_forwards
    model_frees model_induction model_loads model_lockstep model_loop_slot model_memory_space
    model_moves model_named_buffer model_needs_dense model_pinned model_read_only model_reads
    model_replaces_window model_reshapes model_runs_once model_sequential model_shape_only
    model_shared model_stores model_successor model_transposes model_undefined model_uniform
    model_unsqueezes model_updates model_view model_window model_writes name_dialect op op_boundary
    op_filter op_origin op_part_of op_tensor_free op_tied op_unmodelled operand option point_next
    predicate_holds result source_place type_bytes type_size type_weight use_index value_name
    value_type window window_dim
"""
_OUTPUTS = """
    alias_edge alias_set copy_conflict copy_reason equivalent in_place last_write op_allowed
    op_opaque out_of_place raw_conflict site_hoisted site_overwrites site_placed site_reuses
    site_rotates transpose_viewed use_allocates use_copied use_reads use_redirected use_refilled
    use_writes value_read_only value_snapshot
"""
FIXED_NAMES = frozenset((_INPUTS + _OUTPUTS).split())
