from sixmascan.scanning.bins import NO_BINS as NO_BINS
from sixmascan.scanning.bins import count_bins as count_bins
from sixmascan.scanning.bins import join_bins as join_bins
