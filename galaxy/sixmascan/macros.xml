<macros>
    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <token name="@GENOME_FORMATS@">fasta,fasta.gz,fasta.bz2,genbank,genbank.gz,embl,embl.gz,twobit</token>
    <!-- Messages and reports name their inputs, so each is linked under its name in the history.
         A folder apiece keeps equal names apart. -->
    <token name="@LINK_FUNCTION@"><![CDATA[
#import re
#def linked($folder, $dataset)
    #return $folder + '/' + re.sub(r'[^A-Za-z0-9_.+-]|^\.|^$', '_', str($dataset.element_identifier))[:200]
#end def
#def link($folder, $dataset)
    mkdir '$folder' && ln -s '$dataset' '$linked($folder, $dataset)' &&
#end def
    ]]></token>
    <token name="@SCORE_MEANING@"><![CDATA[
**What a score means**

A score says how much the 41 bases around an adenine resemble sites that sequencing called 6mA in the model's training data. It is neither a measurement nor a probability: it is the same in every tissue, and most calls in a plant or animal genome are not methylated. The share of adenines called follows a genome's base composition, so many calls are no sign of methylation. Scores run from 0 to 1.
    ]]></token>
    <xml name="preamble">
        <edam_topics>
            <edam_topic>topic_3173</edam_topic>
            <edam_topic>topic_0080</edam_topic>
        </edam_topics>
        <edam_operations>
            <yield/>
        </edam_operations>
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">sixmascan</requirement>
        </requirements>
        <version_command>sixmascan --version</version_command>
    </xml>
    <xml name="genome_sources">
        <when value="history">
            <param name="file" type="data" format="@GENOME_FORMATS@" label="Genome" help="FASTA, GenBank, EMBL or 2bit. The first word of each sequence's name must be unique."/>
            <yield/>
        </when>
        <when value="cached">
            <param name="build" type="select" label="Genome">
                <options from_data_table="all_fasta">
                    <filter type="sort_by" column="2"/>
                    <validator type="no_options" message="This server has no built-in genomes"/>
                </options>
            </param>
            <yield/>
        </when>
    </xml>
    <xml name="citations">
        <citations>
            <citation type="doi">10.1186/s13040-023-00348-8</citation>
            <citation type="doi">10.3389/fpls.2022.845835</citation>
        </citations>
    </xml>
    <xml name="second_layer">
        <param name="second_layer" type="select" label="Second layer">
            <option value="svm" selected="true">Support vector machine (the paper's choice)</option>
            <option value="lightgbm">LightGBM</option>
            <option value="logistic">Logistic regression</option>
        </param>
    </xml>
</macros>
