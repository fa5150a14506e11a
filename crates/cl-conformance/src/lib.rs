//! Checks the sub-group built-ins of an OpenCL driver.
