//! What each compiler says that a kernel takes.

use anyhow::{Context, Result, ensure};

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Usage {
    pub(super) kernel: String,
    /// For each work-item; on Intel's GPUs, for each sub-group.
    pub(super) registers: u32,
    /// Bytes of private memory outside the registers, such as arrays with computed indices.
    pub(super) stack: u32,
    /// Bytes of registers that had to be put in memory.
    pub(super) spilled: u32,
}

/// From the remarks of `-Rpass-analysis=kernel-resource-usage`.
pub(super) fn of_clang(log: &str) -> Result<Vec<Usage>> {
    // Scalar registers spill into lanes of vector ones, which is not memory.
    read(log, "Function Name: ", |kernel, text| {
        Some(Usage {
            kernel,
            registers: after(text, " VGPRs:")?,
            stack: after(text, "ScratchSize [bytes/lane]:")?,
            spilled: 4 * after(text, "VGPRs Spill:")?,
        })
    })
}

/// From the list of kernels in a binary's `.ze_info` section, which leaves out what is 0.
pub(super) fn of_ze_info(kernels: &str) -> Result<Vec<Usage>> {
    let mut kernels = read(kernels, "  - name:", |kernel, text| {
        Some(Usage {
            kernel,
            registers: after(text, "grf_count:")?,
            stack: after(text, "private_size:").unwrap_or(0),
            spilled: after(text, "spill_size:").unwrap_or(0),
        })
    })?;
    kernels.retain(|usage| usage.kernel != "Intel_Symbol_Table_Void_Program");
    Ok(kernels)
}

/// From `ptxas --verbose`.
pub(super) fn of_ptxas(log: &str) -> Result<Vec<Usage>> {
    read(log, "Compiling entry function '", |kernel, text| {
        Some(Usage {
            kernel,
            registers: after(text, "Used")?,
            stack: before(text, "bytes stack frame")?,
            spilled: before(text, "bytes spill stores")?,
        })
    })
}

/// Gives `parse` the name and the text of each kernel, which follow `mark`.
fn read(log: &str, mark: &str, parse: fn(String, &str) -> Option<Usage>) -> Result<Vec<Usage>> {
    let kernels = log.split(mark).skip(1).map(|text| {
        let name = text.trim_start().chars().take_while(|&c| c.is_alphanumeric() || c == '_');
        parse(name.collect(), text).context("a kernel's figures are missing")
    });
    let kernels = kernels.collect::<Result<Vec<_>>>()?;
    ensure!(!kernels.is_empty(), "it names no kernel");
    Ok(kernels)
}

fn after(text: &str, label: &str) -> Option<u32> {
    text.split_once(label)?.1.split_whitespace().next()?.parse().ok()
}

fn before(text: &str, label: &str) -> Option<u32> {
    text.split_once(label)?.0.split_whitespace().next_back()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage(kernel: &str, registers: u32, stack: u32, spilled: u32) -> Usage {
        Usage { kernel: kernel.into(), registers, stack, spilled }
    }

    #[test]
    fn each_compilers_spills_are_seen() {
        let clang = "a.cl:5:8: remark: Function Name: sweep [-R]\nremark:     TotalSGPRs: 23 [-R]
            remark:     VGPRs: 256 [-R]\nremark:     ScratchSize [bytes/lane]: 16 [-R]
            remark:     SGPRs Spill: 9 [-R]\nremark:     VGPRs Spill: 3 [-R]";
        assert_eq!(of_clang(clang).unwrap(), [usage("sweep", 256, 16, 12)]);

        let intel = "  - name:   few\n      grf_count:  128
  - name:   split\n      grf_count:  128\n      spill_size:  1312\n";
        assert_eq!(
            of_ze_info(intel).unwrap(),
            [usage("few", 128, 0, 0), usage("split", 128, 0, 1312)]
        );

        let ptxas = "ptxas info    : Compiling entry function 'scan' for 'sm_90'
            8 bytes stack frame, 4 bytes spill stores, 12 bytes spill loads
            ptxas info    : Used 56 registers, used 1 barriers";
        assert_eq!(of_ptxas(ptxas).unwrap(), [usage("scan", 56, 8, 4)]);
    }

    #[test]
    fn a_log_that_cannot_be_read_is_no_pass() {
        assert!(of_ptxas("").is_err());
        assert!(of_clang("Function Name: sweep\n VGPRs: 12").is_err());
    }
}
