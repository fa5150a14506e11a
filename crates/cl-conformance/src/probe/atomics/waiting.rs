//! Whether one work-group can wait for another. Every wait is bounded, so the answer may be no.

use crate::probe::{Experiment, Kind, List, Theme};
use crate::value::Scalar::Uint;

const GROUPS: usize = 1024;

pub(super) fn list(list: &mut List) {
    let earlier = Kind::Question {
        yes: "Each of 1,024 work-groups could wait for the one before it.",
        no: "Not each of 1,024 work-groups could wait for the one before it.",
    };
    let later = Kind::Question {
        yes: "The first of 1,024 work-groups could wait for the last.",
        no: "The first of 1,024 work-groups could not wait for the last.",
    };
    for (shape, kind, awaited) in [
        ("for-earlier", earlier, "group > 0 ? group - 1 : NOBODY"),
        ("for-later", later, "group == 0 ? get_num_groups(0) - 1 : NOBODY"),
    ] {
        let theme = Theme { family: "atomics", name: "waiting".into(), about: String::new(), kind };
        let entry = list.add(&theme, Uint, shape, move |setting| {
            let patience = if setting.device.quirks().interprets_kernels { 1 << 12 } else { 1 << 20 };
            // Once one group has given up, no other spends its patience.
            let body = format!(
                "volatile global uint *gave_up = out, *done = out + 1;
                 const uint NOBODY = ~0u, awaited = {awaited};
                 uint tries = 0;
                 while (awaited != NOBODY && !atomic_or(done + awaited, 0) && !atomic_or(gave_up, 0))
                 if (++tries == {patience}) break;
                 if (awaited != NOBODY && !atomic_or(done + awaited, 0)) atomic_or(gave_up, 1);
                 atomic_or(done + group, 1);"
            );
            Experiment::new(Uint, [1, GROUPS], body, [0], [0]).with_scratch(GROUPS)
        });
        entry.quick_if(true);
    }
}
