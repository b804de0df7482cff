function result = example(file)
%EXAMPLE Unmixes a spectral image, and plots the spectra and their maps.
%   spectau.example() makes an image of three materials. spectau.example('scene.hdr') takes yours.
    if nargin > 0
        scene = file;
    else
        [x, y] = meshgrid(linspace(0, 1, 80), linspace(0, 1, 60));
        amounts = [exp(-20 * ((x(:) - 0.3).^2 + (y(:) - 0.4).^2)), max(0, sin(9 * x(:) + 4 * y(:))) .* x(:), y(:).^4];
        spectra = exp(-((linspace(0, 1, 50) - [0.2; 0.5; 0.8]) / 0.15).^2);
        scene = reshape(amounts * spectra, 60, 80, 50) + 0.005 * rand(60, 80, 50);
    end

    count = 3;
    r = spectau.ntf(scene, 'rank', count, 'model', 'nmf');

    figure();
    for c = 1:count
        subplot(2, count, c);
        plot(r.tables.spectra.band, r.tables.spectra.(sprintf('c%d', c)), 'LineWidth', 1.5);
        title(sprintf('Component %d', c));
        xlabel('Band');
        subplot(2, count, count + c);
        imagesc(squeeze(r.arrays.maps(c, :, :)));
        axis('image', 'off');
    end
    if nargout > 0
        result = r;
    end
end
