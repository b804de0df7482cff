function r = cluster(varargin)
%CLUSTER PK-means, k-means or hierarchical clustering.
%   r = spectau.cluster(X, 'clusters', 6)
%
%   Options: 'clusters' (needed); 'method', one of 'pkmeans', 'kmeans' and 'hierarchical';
%   'distance', 'euclidean' or 'pearson'; 'linkage'; 'observations', 'rows' or 'columns'.
%
%   r.tables.assignments.cluster has each point's cluster. A tree is in r.tables.merges.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('cluster', varargin{:});
end
