function r = choose_k(varargin)
%CHOOSE_K The error, silhouette and agreement at each number of clusters.
%   r = spectau.choose_k(X, 'clusters', 2:12)
%
%   r.summary.suggested_clusters is the suggestion, and r.tables.sweep the evidence.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('choose-k', varargin{:});
end
