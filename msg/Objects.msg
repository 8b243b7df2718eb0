# What the robot believes is around it.

std_msgs/Header header  # of the newest frame
Object[] objects        # the most recently seen first: at most 32, and none that is gone
string problem          # why positions are missing, if they should be there
