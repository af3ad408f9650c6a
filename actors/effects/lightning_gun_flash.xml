<Actor extends="effects/flash">
  <MeshRenderComponent Mesh="models/weapons2/lightning/lightning_flash.md3"/>
  <LightRenderComponent Color="#5060c066"/>
</Actor>
