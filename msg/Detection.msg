# A taught object that was looked at and recognised.

string label
float32 confidence                # 0 to 1
sensor_msgs/RegionOfInterest box  # in the camera's own pixels
int64 view                        # the id of the taught view that matched best
bool has_position                 # false unless depth was measured there at the frame's time
geometry_msgs/Point position      # of the middle of its visible surface, in metres
string position_frame             # target_frame, or the camera's optical frame
geometry_msgs/Vector3 size        # its width, height and visible depth, as the camera saw it
