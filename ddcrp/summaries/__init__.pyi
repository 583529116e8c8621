from .comparison import adjusted_rand_index as adjusted_rand_index
from .comparison import confidence as confidence
from .comparison import variation_of_information as variation_of_information
from .draws import MAX_COCLUSTERING as MAX_COCLUSTERING
from .estimate import point_estimate as point_estimate
from .pairwise import coclustering as coclustering
from .result import Partitions as Partitions
from .result import Result as Result
