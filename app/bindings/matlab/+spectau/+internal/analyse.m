function r = analyse(command, data, varargin)
%ANALYSE What all commands do: turns the options into text, and the result into structs.
    if nargin < 2 || mod(numel(varargin), 2) ~= 0
        error('spectau:usage', 'give the data, and then names and values in turn');
    end
    settings = {};
    names = {{}, {}};
    folder = '';
    for i = 1:2:numel(varargin)
        name = lower(char(varargin{i}));
        value = varargin{i + 1};
        axis = find(strcmp(name, {'row_names', 'column_names'}));
        if ~isempty(axis)
            names{axis} = cellstr(value);
        elseif strcmp(name, 'out')
            folder = char(value);
        elseif ~isempty(value)
            settings(end + 1:end + 2) = {name, textOf(value)};
        end
    end
    if isa(data, 'string')
        data = char(data);
    end

    [facts, tables, arrays, json, warnings, assumptions] = ...
        spectau.internal.native(command, data, settings, names, folder);
    tables(2, :) = cellfun(@structOf, tables(2, :), 'UniformOutput', false);
    for i = 1:size(arrays, 2)
        if arrays{3, i} > 1
            arrays{2, i} = permute(arrays{2, i}, arrays{3, i}:-1:1);
        end
    end
    r = struct('summary', structOf(facts), 'tables', structOf(tables), 'arrays', structOf(arrays), ...
               'warnings', {warnings}, 'assumptions', {assumptions}, 'details', jsondecode(json));
end

function text = textOf(value)
    if ischar(value)
        text = value;
    elseif isa(value, 'string') || iscell(value)
        text = strjoin(cellfun(@textOf, reshape(cellOf(value), 1, []), 'UniformOutput', false), ',');
    elseif isstruct(value)
        pairs = cellfun(@(name) [name '=' textOf(value.(name))], fieldnames(value)', 'UniformOutput', false);
        text = strjoin(pairs, '; ');
    elseif (isnumeric(value) || islogical(value)) && isreal(value)
        text = sprintf('%.17g,', value);
        text = text(1:end - 1);
    else
        error('spectau:usage', 'an option cannot be a %s', class(value));
    end
end

function items = cellOf(value)
    items = value;
    if ~iscell(value)
        items = cellstr(value);
    end
end

function s = structOf(pairs)
    s = struct();
    for i = 1:size(pairs, 2)
        name = matlab.lang.makeValidName(pairs{1, i});
        while isfield(s, name)
            name = [name '_']; %#ok<AGROW>
        end
        s.(name) = pairs{2, i};
    end
end
