from sixmascan.results import RegionCounts as RegionCounts
