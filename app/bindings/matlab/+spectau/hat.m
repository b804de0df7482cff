function r = hat(varargin)
%HAT The three-cornered hat.
%   r = spectau.hat(X, 'column', 'all', 'tau0', 1)
%
%   X has a column for each record. r.tables.clocks has each clock's own deviation.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('hat', varargin{:});
end
