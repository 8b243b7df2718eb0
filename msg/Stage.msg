# One step from coarse to fine.

float32 scale        # wavelength in pixels; 300 for the global descriptor, 0 for a network
uint32 classes_left
string leader
float64 time         # seconds since classification began
