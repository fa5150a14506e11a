//! The OpenCL C sources of clkit.
