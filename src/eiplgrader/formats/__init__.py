"""Course exports in; gradebooks, the report and platform graders out."""
