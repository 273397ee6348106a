"""What patchface is compared with, each set up as a careful user would."""
