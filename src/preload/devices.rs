//! Whether this process may hand MPI a GPU's memory, which graphcomm cannot read.

use std::path::Path;

use crate::mpi::supports;

struct Vendor {
    /// Without one of these the machine has no such GPU, whatever MPI was built with.
    devices: &'static [&'static str],
    /// The names in `MPIX_Query_*_support`.
    interfaces: &'static [&'static str],
    runtimes: &'static [&'static str],
}

const VENDORS: [Vendor; 3] = [
    Vendor {
        devices: &["/dev/nvidiactl", "/dev/nvmap", "/dev/dxg"],
        interfaces: &["cuda"],
        runtimes: &["/libcuda.so", "/libcudart"],
    },
    Vendor {
        devices: &["/dev/kfd", "/dev/dxg"],
        interfaces: &["hip", "rocm"],
        runtimes: &["/libamdhip64", "/libhsa-runtime64"],
    },
    Vendor {
        devices: &["/dev/dri", "/dev/dxg"],
        interfaces: &["ze"],
        runtimes: &["/libze_loader"],
    },
];

/// Those of Cray MPICH, Intel MPI and MVAPICH.
const SWITCHES: [&str; 4] =
    ["MPICH_GPU_SUPPORT_ENABLED", "I_MPI_OFFLOAD", "MV2_USE_CUDA", "MV2_USE_ROCM"];

pub fn may_use_device_memory() -> bool {
    let is_on =
        |name| std::env::var_os(name).is_some_and(|value| !value.is_empty() && value != "0");
    SWITCHES.into_iter().any(is_on) || VENDORS.iter().any(Vendor::is_in_use)
}

impl Vendor {
    fn is_in_use(&self) -> bool {
        let is_pretended = std::env::var_os("GRAPHCOMM_TEST_GPU").is_some();
        (is_pretended || self.devices.iter().any(|device| Path::new(device).exists()))
            && (self.interfaces.iter().any(|interface| supports(interface)) || self.is_loaded())
    }

    /// Yes if that cannot be found out.
    fn is_loaded(&self) -> bool {
        let Ok(mappings) = std::fs::read("/proc/self/maps") else { return true };
        self.runtimes.iter().any(|name| memchr::memmem::find(&mappings, name.as_bytes()).is_some())
    }
}
