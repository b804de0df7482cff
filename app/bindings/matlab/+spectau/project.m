function r = project(varargin)
%PROJECT The scores of an image on saved components.
%   r = spectau.project(X, 'onto', 'folder')
%
%   The folder is one that SPECTAU.PCA or SPECTAU.MNF has written with 'out'.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('project', varargin{:});
end
