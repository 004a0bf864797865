from defectscan.metrics.braces.java import read
