function r = graph(varargin)
%GRAPH A graph algorithm, or a vertex program of your own.
%   r = spectau.graph(A, 'algorithm', 'pagerank')
%
%   A sparse or a square matrix holds the weights from rows to columns, and is undirected if it
%   is symmetric. Any other matrix has a row for each edge: from, to and an optional weight.
%
%   Options: 'algorithm'; 'source'; or 'program', with 'param' as a struct.
%
%   r.tables.vertices has the id and the value of each vertex.
%
%   See also SPECTAU.OPTIONS, which lists all options and says what they share.
    r = spectau.internal.analyse('graph', varargin{:});
end
