function r = coexpression(varargin)
%COEXPRESSION The pairs of rows that correlate strongly.
%   r = spectau.coexpression(X, 'threshold', 0.85)
%
%   r.tables.edges lists them.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('coexpression', varargin{:});
end
