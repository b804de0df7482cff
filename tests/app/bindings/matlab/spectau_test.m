% Octave's own test blocks for +spectau, which must be on the path.

%!shared X
%! rand('seed', 1);
%! X = rand(41, 7) .* (1:7);

%!test
%! expected = svd(X - mean(X))(1:3) .^ 2 / 40;
%! for form = {X, single(X), sparse(X)}
%!     r = spectau.pca(form{1}, 'components', 3);
%!     assert(r.tables.variance.variance, expected, -1e-4);
%! end

%!test
%! cube = (1:5)' .* (2:7) .* reshape([3 1 4 1], 1, 1, 4);
%! r = spectau.ntf(cube, 'rank', 1);
%! assert(r.summary.relative_error < 1e-5);
%! assert(r.tables.factor_1.c1, (1:5)' / norm(1:5), 1e-5);
%! assert(squeeze(r.arrays.maps) * r.tables.factor_3.c1(3), cube(:, :, 3), -1e-4);

%!test
%! r = spectau.stability(0.5e-15 * (0:2:200) .^ 2, 'tau0', 2, 'stat', {'oadev', 'adev'}, 'taus', [2 8]);
%! assert(r.tables.deviations.stat, {'oadev'; 'oadev'; 'adev'; 'adev'});
%! assert(r.tables.deviations.deviation, 1e-15 * [2; 8; 2; 8] / sqrt(2), -1e-9);

%!test
%! A = sparse([1 1 2 4], [2 3 3 1], [0.1 5 0.2 1], 4, 4);
%! r = spectau.graph(A, 'algorithm', 'sssp', 'source', 1);
%! assert(r.tables.vertices.value, [0; 0.1; 0.1 + 0.2; Inf]);
%! r = spectau.graph(A > 0, 'algorithm', 'bfs', 'source', 1, 'undirected', true);
%! assert(r.summary.reached, 4);

%!test
%! r = spectau.cluster([0 0; 0 1; 9 9; 9 8], 'clusters', 2, 'row_names', {'ä', 'b', 'c', 'd'}, 'column_names', {'x', 'y 2'});
%! assert(r.tables.assignments.id{1}, 'ä');
%! assert(diff(r.tables.assignments.cluster) ~= 0, [false; true; false]);
%! assert(sort(r.tables.centroids.y2), [0.5; 8.5], 1e-6);
%! assert(iscell(r.warnings));

%!test
%! folder = tempname();
%! unwind_protect
%!     spectau.pca(X, 'components', 2, 'out', folder);
%!     r = spectau.info(fullfile(folder, 'scores.csv'));
%!     assert(r.summary.rows, 41);
%! unwind_protect_cleanup
%!     confirm_recursive_rmdir(false, 'local');
%!     rmdir(folder, 's');
%! end_unwind_protect

%!error id=spectau:usage spectau.pca(X, 'colour', 'red')
%!error id=spectau:data spectau.pca(X * 1i, 'components', 1)
%!error <'keep_rows'> spectau.pca(X, 'components', 1, 'keep_rows', 'x')
%!error <^a --rank.csv> spectau.info('a --rank.csv')
%!error <^absent.csv: there is no such file> spectau.info('absent.csv')

%!test
%! described = spectau.options('choose_k');
%! assert(any(strcmp({described.name}, 'keep_rows')));
%! assert(numel(spectau.devices()) > 0);
%! assert(~isempty(strfind(get_help_text('spectau.ntf'), 'factorisation')));

%!test
%! set(0, 'defaultfigurevisible', 'off');
%! warning('off', 'Octave:gnuplot-graphics');
%! r = spectau.example();
%! assert(r.summary.relative_error < 0.05);
%! assert(numel(findobj(gcf(), 'type', 'image')), 3);
