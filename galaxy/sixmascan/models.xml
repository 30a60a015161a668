<!-- The choice of a model and of its cut, which the scan, classify and evaluate tools share. -->
<macros>
    <token name="@MODEL_FUNCTIONS@"><![CDATA[
#def link_model($folder, $choice)
    #if $choice.source == 'history'
        $link($folder, $choice.file)
    #end if
#end def
#def model_option($folder, $choice)
    #if $choice.source == 'bundled'
        --model '$choice.species'
    #elif $choice.source == 'stackingcv'
        --model 'stackingcv-${choice.encodings}-${choice.second_layer}'
    #elif $choice.source == 'i6ma-vote'
        --model i6ma-vote
    #else
        --model '$linked($folder, $choice.file)'
    #end if
#end def
    ]]></token>
    <token name="@CUT_FUNCTION@"><![CDATA[
#def cut_option($cut)
    #if $cut.kind == 'fpr'
        --fpr $cut.fpr
    #elif $cut.kind == 'min_score'
        --min-score $cut.min_score
    #end if
#end def
    ]]></token>
    <!-- Each named yield takes the tool's choice of a cut for that kind of model. -->
    <xml name="model" tokens="help">
        <conditional name="model">
            <param name="source" type="select" label="Model" help="@HELP@">
                <option value="bundled" selected="true">A sixmascan model</option>
                <option value="stackingcv">6mA-StackingCV, as published</option>
                <option value="i6ma-vote">i6mA-vote, as published</option>
                <option value="history">A model from sixmascan train</option>
            </param>
            <when value="bundled">
                <param name="species" type="select" label="Trained for" help="A model may do no better than chance in a species that is far from its own.">
                    <option value="plant" selected="true">Plants in general</option>
                    <option value="rosaceae">Rosaceae (strawberry, rose)</option>
                    <option value="rice">Rice</option>
                    <option value="arabidopsis">Arabidopsis thaliana</option>
                    <option value="drosophila">Drosophila melanogaster</option>
                    <option value="celegans">Caenorhabditis elegans</option>
                    <option value="yeast">Saccharomyces cerevisiae</option>
                    <option value="human">Human</option>
                    <option value="tetrahymena">Tetrahymena thermophila</option>
                </param>
                <yield name="bundled"/>
            </when>
            <when value="stackingcv">
                <param name="encodings" type="select" label="Encodings">
                    <option value="onehot+eiip" selected="true">One-hot + EIIP (the paper's choice)</option>
                    <option value="onehot+ncp">One-hot + NCP</option>
                    <option value="onehot+enac">One-hot + ENAC</option>
                    <option value="onehot+eiip+ncp">One-hot + EIIP + NCP</option>
                </param>
                <expand macro="second_layer"/>
                <yield name="stackingcv"/>
            </when>
            <when value="i6ma-vote">
                <yield name="vote"/>
            </when>
            <when value="history">
                <param name="file" type="data" format="binary" label="Model file" help="If you upload one, set its type to 'binary'.">
                    <!-- Galaxy would otherwise list whatever is a kind of binary or converts to one, such as
                         BED. Planemo knows only filters by another input's metadata, hence .lint_skip. -->
                    <options options_filter_attribute="ext">
                        <filter type="add_value" value="binary"/>
                    </options>
                </param>
                <yield name="trained"/>
            </when>
        </conditional>
    </xml>
    <xml name="second_layer">
        <param name="second_layer" type="select" label="Second layer">
            <option value="svm" selected="true">Support vector machine (the paper's choice)</option>
            <option value="lightgbm">LightGBM</option>
            <option value="logistic">Logistic regression</option>
        </param>
    </xml>
    <xml name="cut" tokens="default">
        <conditional name="cut">
            <param name="kind" type="select" label="Call a site when its score is">
                <option value="default" selected="true">@DEFAULT@</option>
                <yield name="options"/>
                <option value="min_score">At least a score that I choose</option>
            </param>
            <when value="default"/>
            <yield name="whens"/>
            <when value="min_score">
                <param argument="--min-score" type="float" min="0" max="1" value="0.5" label="Lowest score to call" help="0.5 suits a set that is half 6mA, as in the papers. In a genome it calls far too many sites."/>
            </when>
            <!-- Saved workflows store the number of their case, so a new case goes last. -->
            <yield name="last_when"/>
        </conditional>
    </xml>
    <!-- The published models have no background, so they have no false-positive rate. -->
    <xml name="fpr_option">
        <option value="fpr">High enough for a false-positive rate that I choose</option>
    </xml>
    <xml name="fpr_when">
        <when value="fpr">
            <param argument="--fpr" type="float" min="0" max="1" value="0.001" label="False-positive rate" help="The share of the model's background adenines that may pass: 0.0001 is 1 in 10,000. Other genomes give other shares.">
                <validator type="in_range" min="0" max="1" exclude_min="true" message="The rate must be above 0 and at most 1"/>
            </param>
        </when>
    </xml>
</macros>
