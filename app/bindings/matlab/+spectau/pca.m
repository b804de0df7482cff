function r = pca(varargin)
%PCA Principal components, also with missing cells or of a sparse matrix.
%   r = spectau.pca(X, 'components', 3)
%
%   Options: 'components' (needed); 'observations', 'rows' or 'columns'; 'scale', 'none' or 'unit'.
%
%   The tables are scores, loadings and variance, as in r.tables.scores.pc1.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('pca', varargin{:});
end
