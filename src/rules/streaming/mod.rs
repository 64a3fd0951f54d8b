mod debug_sink;
mod foreach_batch;
mod stream_without_checkpoint;
mod unbounded_state;

pub const CHECKS: &[(&str, super::Check)] = &[
    ("debug-sink", debug_sink::check),
    ("non-idempotent-foreach-batch", foreach_batch::check),
    ("stream-without-checkpoint", stream_without_checkpoint::check),
    ("unbounded-state", unbounded_state::check),
];
