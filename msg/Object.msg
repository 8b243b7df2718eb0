# One thing, as it was last seen.

uint64 id                          # the same for as long as the classifier runs; from 1
string label
float32 confidence                 # 0 to 1, over many frames, that it is in its box
sensor_msgs/RegionOfInterest box   # in the camera's own pixels
int64 view                         # the id of the taught view that matched best
bool visible                       # it is in view, or was until a moment ago
bool gone                          # its place has been seen without it since
builtin_interfaces/Time last_seen  # that frame's stamp

bool has_position                  # if false, the rest is empty
string position_frame              # target_frame, or the camera's optical frame
builtin_interfaces/Time placed     # the stamp of the frame that it was measured in
geometry_msgs/Point position       # of the middle of its visible surface, in metres
geometry_msgs/Vector3 size         # its width, height and visible depth, as the camera saw it
geometry_msgs/Point seen_from      # where the camera was
string frame                       # its TF frame, which is published while it is visible
