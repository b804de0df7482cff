function r = ranks(varargin)
%RANKS The error and the stability of a factorisation at each rank.
%   r = spectau.ranks(X, 'ranks', 1:8)
%
%   r.summary.suggested_rank is the suggestion, and r.tables.ranks the evidence.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('ranks', varargin{:});
end
