crewd_module(schedules USES agent forms)
crewd_link(schedules absl/time/time.h absl_time absl_time_zone absl_civil_time absl_strings absl_int128)
