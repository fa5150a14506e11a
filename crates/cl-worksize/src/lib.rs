//! Work-size math for OpenCL launches.
